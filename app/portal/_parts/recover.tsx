import { History } from "lucide-react";
import { useState } from "react";
import { BulkProgress } from "@/components/deliveries/progress.tsx";
import { wording } from "@/components/deliveries/wording.ts";
import { nameOf } from "@/components/endpoints/wording.ts";
import { dryRunCount, formatLocalInput } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { Field, Input } from "@/components/ui/field.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { Notice } from "@/components/ui/notice.tsx";
import type { BulkOperation } from "@/lib/bulk/operations.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { usePortal, useRead } from "../_session/use-portal.ts";

/** With no endpoint, it is for all of them. */
export function RecoverButton({ endpoint }: { endpoint?: Endpoint }) {
  return (
    usePortal().mayManage && (
      <DialogButton dialog={<RecoverDialog endpoint={endpoint} />}>
        <History /> Recover failures
      </DialogButton>
    )
  );
}

const weekMs = 7 * 86_400_000;

function RecoverDialog({ endpoint }: { endpoint?: Endpoint }) {
  const { call } = usePortal();
  const [typed, setTyped] = useState(() => formatLocalInput(new Date(Date.now() - weekMs)));
  const settled = useDebounced(typed, 300);
  const since = new Date(settled).toJSON();
  const replay = { action: "replay", filter: { status: "dead_letter", endpointId: endpoint?.id, since } };
  const { data: review, error } = useRead("bulkDeliveries", { ...replay, dryRun: true }, false);
  const counted = review && "count" in review ? review : undefined;
  const mayChange = Boolean(counted?.count || counted?.atLeast);

  function summary() {
    if (!since) return "Choose a date and a time.";
    if (!counted) return error?.message ?? "Counting…";
    if (!mayChange) return "Nothing was given up since then. What is still retrying goes on by itself.";
    return `${dryRunCount(counted, "delivery", "deliveries")} will be sent again. ${wording.replay.effect}`;
  }

  return (
    <ActionDialog
      title="Recover failures"
      description={`Every delivery ${endpoint ? `to ${nameOf(endpoint)} ` : ""}that ran out of retries is sent again.`}
      confirm="Recover failures"
      disabled={!mayChange || settled !== typed}
      action={() => call("bulkDeliveries", replay)}
      result={(started) => "id" in started && <Progress started={started} />}
    >
      <Field name="filter.since" label="Events since" hint="In your time zone.">
        <Input type="datetime-local" value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      <Notice tone={mayChange ? "accent" : "neutral"}>{summary()}</Notice>
    </ActionDialog>
  );
}

function Progress({ started }: { started: BulkOperation }) {
  const { call } = usePortal();
  const ref = { operationId: started.id };
  return (
    <BulkProgress
      started={started}
      read={() => call("getBulkOperation", ref)}
      stop={() => call("cancelBulkOperation", ref)}
    />
  );
}
