import { CircleCheck } from "lucide-react";
import { nameFailure } from "@/components/deliveries/failure-name.ts";
import { formatCount } from "@/components/format.ts";
import { AttemptsChart, DurationChart } from "@/components/stats/charts.tsx";
import type { DeliveriesLink } from "@/components/stats/figures.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { RowLink } from "@/components/ui/link.tsx";
import { Tabs } from "@/components/ui/tabs.tsx";
import { explainFailure } from "@/lib/egress/failures.ts";
import { type Range, ranges } from "@/lib/stats/ranges.ts";
import type { Stats } from "@/lib/stats/read.ts";

const rangeLabels = { "1h": "1 hour", "24h": "24 hours", "7d": "7 days", "30d": "30 days" };

export function RangeTabs({ current, hrefFor }: { current: Range; hrefFor(range: Range): string }) {
  const tabs = ranges.map((range) => ({
    label: rangeLabels[range],
    href: hrefFor(range),
    isCurrent: range === current,
  }));
  return <Tabs look="segmented" label="Period" tabs={tabs} />;
}

interface ChartsProps {
  stats: Stats;
  linkTo: DeliveriesLink;
}

/** The same for the instance, a tenant and an endpoint. */
export function Charts({ stats, linkTo }: ChartsProps) {
  return (
    <div className="grid gap-4 md:grid-cols-6">
      <AttemptsChart stats={stats} className="md:col-span-4" />
      <Card flush title="Failures by cause" className="md:col-span-2">
        <Causes stats={stats} linkTo={linkTo} />
      </Card>
      <DurationChart of="latencyMs" stats={stats} className="md:col-span-3" />
      <DurationChart of="publishToDeliveryMs" stats={stats} className="md:col-span-3" />
    </div>
  );
}

const causesShown = 5;

/** With more causes than this the card has no room for their explanations, which then show on hover. */
const causesExplained = 2;

function Causes({ stats: { failures, totals, since }, linkTo }: ChartsProps) {
  if (failures.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="No failures">
        No attempt failed in this period.
      </EmptyState>
    );
  }
  const others = failures.slice(causesShown).reduce((sum, { count }) => sum + count, 0);
  return (
    <ul className="py-1.5">
      {failures.slice(0, causesShown).map(({ count, ...cause }) => (
        <li
          key={`${cause.errorCode} ${cause.httpStatus}`}
          title={explainFailure(cause.errorCode, cause.httpStatus)}
          className="relative px-4 py-1.5 hover:bg-subtle"
        >
          <p className="flex justify-between gap-3">
            <RowLink href={linkTo({ errorCode: cause.errorCode, since })}>{nameFailure(cause)}</RowLink>
            <span className="whitespace-nowrap text-muted tabular-nums">{formatCount(count)}</span>
          </p>
          <div className="mt-1 h-1 rounded-full bg-hover">
            <div
              className="h-1 min-w-1 rounded-full bg-chart-bad"
              style={{ width: `${(100 * count) / totals.failed}%` }}
            />
          </div>
          {failures.length <= causesExplained && (
            <p className="my-1.5 text-muted text-xs">{explainFailure(cause.errorCode, cause.httpStatus)}</p>
          )}
        </li>
      ))}
      {others > 0 && <li className="px-4 py-1 text-muted text-xs">And {formatCount(others)} from other causes</li>}
    </ul>
  );
}
