import type { EventSummary } from "@/lib/events/read.ts";
import { countOf, formatCount } from "../format.ts";
import { Badge } from "../ui/badge.tsx";

const statuses = [
  ["dead_letter", "bad", (count: number) => countOf(count, "dead letter")],
  ["retrying", "warn", (count: number) => `${formatCount(count)} retrying`],
  ["pending", "neutral", (count: number) => `${formatCount(count)} pending`],
  ["delivered", "good", (count: number) => `${formatCount(count)} delivered`],
  ["cancelled", "neutral", (count: number) => `${formatCount(count)} cancelled`],
] as const;

/** What became of an event, worst first. */
export function EventOutcome({ event: { routing, deliveryCounts: counts } }: { event: EventSummary }) {
  if (routing === "waiting") return <Badge>Waiting to be routed</Badge>;
  if (routing === "set_aside" && counts.total === 0) return <Badge tone="bad">Set aside</Badge>;
  if (counts.total === 0) return <Badge>No deliveries</Badge>;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {statuses
        .filter(([status]) => counts[status] > 0)
        .map(([status, tone, describe]) => (
          <Badge key={status} tone={tone}>
            {describe(counts[status])}
          </Badge>
        ))}
    </span>
  );
}
