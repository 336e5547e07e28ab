"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { BulkOperation } from "@/lib/bulk/operations.ts";
import { countOf, formatCount } from "../format.ts";
import { Form, SubmitButton } from "../ui/form.tsx";
import { useRefresh } from "../ui/hooks.ts";
import { Notice } from "../ui/notice.tsx";
import type { ActionResult } from "../ui/result.ts";
import { dataOf } from "../ui/result.ts";
import { wording } from "./wording.ts";

const eventReplay = { label: "Replay events", done: "added" };

const intervalMs = 500;

interface BulkProgressProps {
  started: BulkOperation;
  read(): Promise<ActionResult<BulkOperation>>;
  stop(): Promise<ActionResult<unknown>>;
}

/** A bulk operation's progress while it runs, then its result. When it ends, the page is read again. */
export function BulkProgress({ started, read, stop }: BulkProgressProps) {
  const { data: operation } = useQuery({
    queryKey: ["bulkProgress", started.id],
    queryFn: () => read().then(dataOf),
    initialData: started,
    refetchInterval: ({ state }) => state.data?.status === "running" && intervalMs,
  });
  const { action, status, total, processed, changed } = operation;
  const refresh = useEffectEvent(useRefresh());
  useEffect(() => {
    if (status !== "running") refresh();
  }, [status]);

  const { label, done } = action === "replay-events" ? eventReplay : wording[action];
  const result = `${countOf(changed, "delivery was", "deliveries were")} ${done}.`;

  if (status === "cancelled") {
    return (
      <Notice tone="warn" title="Stopped.">
        {result} The rest were left as they are.
      </Notice>
    );
  }
  if (status === "completed") {
    const left = action === "replay-events" ? 0 : total - changed;
    return (
      <Notice tone="good">
        {result}
        {left > 0 && ` ${formatCount(left)} had changed meanwhile, or belong to a deleted endpoint or an erased event.`}
      </Notice>
    );
  }
  return (
    <Form action={stop}>
      <div className="flex items-center gap-4 rounded-lg border px-3 py-2.5">
        <div className="min-w-0 flex-1">
          <p className="flex justify-between gap-3">
            <span className="font-medium">{label}</span>
            <span className="text-muted tabular-nums">
              {formatCount(processed)} of {formatCount(total)}
            </span>
          </p>
          <div
            role="progressbar"
            aria-label={label}
            aria-valuenow={processed}
            aria-valuemax={total}
            className="mt-1.5 h-1.5 overflow-clip rounded-full bg-hover"
          >
            <div
              className="h-full min-w-1.5 rounded-full bg-accent transition-[width]"
              style={{ width: `${(100 * processed) / total}%` }}
            />
          </div>
        </div>
        <SubmitButton variant="secondary" size="sm">
          Stop
        </SubmitButton>
      </div>
    </Form>
  );
}
