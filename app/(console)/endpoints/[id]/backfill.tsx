"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { nameOf } from "@/components/endpoints/wording.ts";
import { dryRunCount } from "@/components/format.ts";
import { ActionDialog } from "@/components/ui/action-dialog.tsx";
import { Field, Input, Select } from "@/components/ui/field.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { Notice } from "@/components/ui/notice.tsx";
import { unanswered } from "@/components/ui/result.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { LiveProgress } from "../../deliveries/bulk.tsx";
import { backfillAction } from "../actions.ts";

const hoursBack = { "The last hour": 1, "The last 24 hours": 24, "The last 7 days": 168, "The last 30 days": 720 };

export function BackfillDialog({ endpoint }: { endpoint: Endpoint }) {
  const ref = { tenantId: endpoint.tenantId, endpointId: endpoint.id };
  const [openedAt] = useState(Date.now);
  const [hours, setHours] = useState(24);
  const [text, setText] = useState("");
  const type = useDebounced(text, 300);
  const replay = { since: new Date(openedAt - hours * 3_600_000).toISOString(), type: type.trim() || undefined };
  const { data: review, error } = useQuery({
    queryKey: ["backfill", ref, replay],
    queryFn: () => backfillAction(ref, { ...replay, dryRun: true }),
  });
  const counted = review?.ok && "count" in review.data ? review.data : undefined;
  const refusal = review?.ok === false ? review.message : error && unanswered.message;

  return (
    <ActionDialog
      title="Backfill events"
      description={`${nameOf(endpoint)} gets the past events that match its subscriptions today. None is sent twice.`}
      confirm="Backfill events"
      disabled={!(counted?.count || counted?.atLeast) || type !== text}
      action={() => backfillAction(ref, replay)}
      result={(started) => "id" in started && <LiveProgress started={started} />}
    >
      <Field name="since" label="Published in">
        <Select value={hours} onChange={({ target }) => setHours(Number(target.value))}>
          {Object.entries(hoursBack).map(([label, value]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field name="type" label="Event type" optional hint="One exact name. Leave it empty for all.">
        <Input value={text} onChange={({ target }) => setText(target.value)} spellCheck={false} />
      </Field>
      <Notice tone={refusal ? "bad" : "accent"}>
        {refusal ?? (counted ? `${dryRunCount(counted, "event")} will be checked.` : "Counting…")}
      </Notice>
    </ActionDialog>
  );
}
