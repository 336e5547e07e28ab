"use client";

import dynamic from "next/dynamic";
import type { Stats } from "@/lib/stats/read.ts";
import { formatCompact, formatCount, formatDuration } from "../format.ts";
import { Card } from "../ui/card.tsx";
import type { PlotProps, Series } from "./plot.tsx";

// The chart library is the console's largest script, and the figures should not wait for it.
const Plot = dynamic(() => import("./plot.tsx"), { ssr: false });

interface ChartProps {
  stats: Stats;
  className?: string;
}

function Chart({ description, className, ...plot }: PlotProps & ChartProps & { description: string }) {
  const { totals, since } = plot.stats;
  const whole = { ...totals, startsAt: since };
  const legend = plot.series.map(({ label, colour, read }) => (
    <p key={label} className="flex items-center gap-1.5 not-first:ml-2">
      <span className="size-2 rounded-xs" style={{ background: colour }} />
      <span className="text-muted">{label}</span>{" "}
      <span className="font-semibold tabular-nums">{plot.format(read(whole))}</span>
    </p>
  ));
  return (
    <Card title={plot.title} description={description} actions={legend} className={className}>
      <div className="h-48">
        {plot.series.some(({ read }) => (plot.shape === "bars" ? read(whole) : read(whole) !== null)) ? (
          <Plot {...plot} />
        ) : (
          <p className="grid h-full place-items-center rounded-md bg-subtle text-muted">Nothing in this period</p>
        )}
      </div>
    </Card>
  );
}

const outcomes: Series[] = [
  { label: "Succeeded", colour: "var(--color-chart)", read: ({ delivered }) => delivered },
  { label: "Failed", colour: "var(--color-chart-bad)", read: ({ failed }) => failed },
];

function describeStep(seconds: number): string {
  if (seconds === 60) return "minute";
  return seconds === 3600 ? "hour" : `${seconds / 3600} hours`;
}

export function AttemptsChart(props: ChartProps) {
  return (
    <Chart
      title="Attempts"
      description={`Per ${describeStep(props.stats.stepSeconds)}`}
      shape="bars"
      series={outcomes}
      format={(count) => formatCount(count ?? 0)}
      formatTick={formatCompact}
      {...props}
    />
  );
}

const durations = {
  latencyMs: { title: "Receiver latency", description: "How long receivers take to answer" },
  publishToDeliveryMs: { title: "Publish to delivery", description: "Including waits and retries" },
};

export function DurationChart({ of, ...props }: ChartProps & { of: keyof typeof durations }) {
  const series: Series[] = [
    { label: "p50", colour: "var(--color-link)", read: (point) => point[of].p50 },
    { label: "p95", colour: "var(--color-muted)", read: (point) => point[of].p95 },
  ];
  return <Chart shape="lines" series={series} format={formatDuration} {...durations[of]} {...props} />;
}
