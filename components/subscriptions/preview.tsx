"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { z } from "zod";
import type { previewSubscription } from "@/lib/subscriptions/preview.ts";
import { countOf } from "../format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code.tsx";
import { useDebounced } from "../ui/hooks.ts";
import type { ActionResult } from "../ui/result.ts";
import { Time } from "../ui/time.tsx";
import { type Draft, type Settings, settingsOf } from "./draft.ts";

export interface Previewer {
  /** Whose events are tried, such as a tenant's id. */
  scope: string;
  run(settings: Settings): Promise<ActionResult<z.output<typeof previewSubscription.output>>>;
  showBody(json: string): ReactNode;
}

/** What the draft would do to recent events, as it is typed. */
export function Preview({ draft, previewer: { scope, run, showBody } }: { draft: Draft; previewer: Previewer }) {
  const settings = settingsOf(useDebounced(draft, 300));
  const hasTypes = settings.eventTypes.length > 0;
  const { data: result, isError } = useQuery({
    queryKey: ["preview", scope, settings],
    queryFn: () => run(settings),
    enabled: hasTypes,
    placeholderData: keepPreviousData,
  });
  const events = hasTypes && result?.ok ? result.data.data : [];
  const matching = events.filter(({ matches }) => matches);

  function summary() {
    if (!hasTypes) return "Choose event types to try this on recent events.";
    if (isError) return "The server did not answer.";
    if (!result) return "Trying recent events…";
    if (!result.ok) return `Not complete yet. ${result.errors[0]?.message ?? result.message}`;
    if (events.length === 0) return "No recent event has these types.";
    return `${matching.length} of ${countOf(events.length, "recent event")} would be sent.`;
  }

  return (
    <Card flush title="Preview">
      <p role="status" className="px-4 py-2.5 text-muted">
        {summary()}
      </p>
      <ul>
        {events.map(({ eventId, eventType, createdAt, body }) => {
          const line = (
            <>
              <ChevronRight className={body ? "text-muted group-open/event:rotate-90" : "invisible"} />
              <Badge tone={body ? "good" : "neutral"}>{body ? "Match" : "No match"}</Badge>
              <Code>{eventType}</Code>
              <span className="ml-auto text-muted text-xs">
                <Time value={createdAt} />
              </span>
            </>
          );
          return (
            <li key={eventId} className="border-t">
              {body ? (
                <details open={eventId === matching[0]?.eventId} className="group/event">
                  <summary className={`${row} cursor-pointer list-none -outline-offset-2 hover:bg-subtle`}>
                    {line}
                  </summary>
                  <div className="px-4 pb-3">{showBody(body)}</div>
                </details>
              ) : (
                <p className={row}>{line}</p>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

const row = "flex items-center gap-2 py-2 pr-4 pl-3";
