"use client";

import { useEffect, useState } from "react";
import type { Filter } from "@/app/_data/delivery-filter.ts";
import { fetchOperation, type Output, useLiveOperation } from "@/app/_data/use-operation.ts";
import { BulkProgress } from "@/components/deliveries/progress.tsx";
import { type DeliveryAction, wording } from "@/components/deliveries/wording.ts";
import { dryRunCount, formatCount } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { unanswered } from "@/components/ui/result.ts";
import type { BulkOperation } from "@/lib/bulk/operations.ts";
import { reviewBulkAction, startBulkAction, stopBulkAction } from "./actions.ts";

interface BulkDialogProps {
  action: DeliveryAction;
  tenantId?: string;
  filter: Filter & { ids?: string[] };
  onStarted?(): void;
}

export function BulkDialog({ action, tenantId, filter, onStarted }: BulkDialogProps) {
  const { label, takes, will, effect } = wording[action];
  const [review, setReview] = useState<Awaited<ReturnType<typeof reviewBulkAction>>>();
  useEffect(() => {
    reviewBulkAction(action, tenantId, filter).then(setReview, () => setReview(unanswered));
  }, [action, tenantId, filter]);

  const reviewed = review?.ok ? review.data : undefined;
  const mayChange = Boolean(reviewed?.count || reviewed?.atLeast);
  const scope = filter.ids
    ? `the ${formatCount(filter.ids.length)} selected`
    : `all that match the filter, on every page${tenantId ? `, in ${tenantId}` : ""}`;

  async function start() {
    const result = await startBulkAction(action, tenantId, reviewed?.filter);
    if (result.ok) onStarted?.();
    return result;
  }

  return (
    <ActionDialog
      title={label}
      description={`Applies to ${scope}${takes ? `, if they are ${takes}` : ""}.`}
      confirm={label}
      destructive={action === "delete"}
      disabled={!mayChange}
      action={start}
      result={(started) => "id" in started && <LiveProgress started={started} />}
    >
      {!review && <Notice tone="neutral">Counting…</Notice>}
      {review && !review.ok && <Notice tone="bad">{review.message}</Notice>}
      {reviewed && !mayChange && <Notice tone="neutral">There are none, so nothing would change.</Notice>}
      {reviewed && mayChange && (
        <Notice
          tone={action === "delete" ? "warn" : "accent"}
          title={`${dryRunCount(reviewed, "delivery", "deliveries")} will be ${will}.`}
        >
          {effect}
        </Notice>
      )}
    </ActionDialog>
  );
}

export function LiveProgress({ started }: { started: BulkOperation }) {
  const read = () => fetchOperation("bulkOperation", { operationId: started.id });
  return <BulkProgress started={started} read={read} stop={() => stopBulkAction(started.id)} />;
}

/** An operation goes on when its dialog is closed, so it can be followed and stopped from the list too. */
export function RunningOperations({ tenantId, rendered }: { tenantId?: string; rendered: Output<"bulkOperations"> }) {
  const { data: page } = useLiveOperation("bulkOperations", { tenantId, status: "running" }, rendered);
  return page.data.map((operation) => <LiveProgress key={operation.id} started={operation} />);
}
