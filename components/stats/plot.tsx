"use client";

import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import type { Stats } from "@/lib/stats/read.ts";

type Point = Stats["series"][number];

export interface Series {
  label: string;
  colour: string;
  read(point: Point): number | null;
}

export interface PlotProps {
  title: string;
  stats: Stats;
  series: Series[];
  /** Bars are stacked. */
  shape: "bars" | "lines";
  format(value: number | null): string;
  formatTick?(value: number): string;
}

const axis = { axisLine: false, tickLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
const clock = new Intl.DateTimeFormat("en-US", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const date = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric" });
const zone = new Intl.DateTimeFormat("en-US", { timeZoneName: "short" });

/** Over several days, each day's first point gets a tick; within one day, any point may. */
function timeTicks({ series, stepSeconds }: Stats) {
  const spansDays = series.length * stepSeconds > 86_400;
  const tickFormatter = (time: string) => (spansDays ? date : clock).format(new Date(time));
  const times = series.map(({ startsAt }) => startsAt);
  const labels = times.map(tickFormatter);
  return { tickFormatter, ticks: times.filter((_, index) => index > 0 && labels[index] !== labels[index - 1]) };
}

function describeStart(startsAt: string): string {
  const time = new Date(startsAt);
  return `${date.format(time)}, ${clock.format(time)} ${zone.formatToParts(time).at(-1)?.value}`;
}

export default function Plot({ title, stats, series, shape, format, formatTick = format }: PlotProps) {
  const points = stats.series;
  return (
    <ComposedChart
      responsive
      aria-label={title}
      data={points}
      barCategoryGap="14%"
      margin={{ top: 8, right: 0, bottom: 0, left: 0 }}
      style={{ width: "100%", height: "100%" }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis dataKey="startsAt" scale="band" height={22} minTickGap={40} {...timeTicks(stats)} {...axis} />
      <YAxis width={52} tickCount={5} allowDecimals={false} tickFormatter={(value) => formatTick(value)} {...axis} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--color-line-strong)" }}
        content={({ label }) => {
          const point = points.find(({ startsAt }) => startsAt === label);
          return point && <PointDetails point={point} series={series} format={format} />;
        }}
      />
      {series.map(({ label, colour, read }) => {
        const shared = { name: label, dataKey: read, isAnimationActive: false };
        if (shape === "bars") return <Bar key={label} stackId="all" fill={colour} {...shared} />;
        // A point between two gaps has no line through it, so it needs a dot to be seen at all.
        const dot = { r: 1.5, fill: colour, strokeWidth: 0 };
        return (
          <Line key={label} stroke={colour} strokeWidth={1.5} dot={dot} activeDot={{ ...dot, r: 3.5 }} {...shared} />
        );
      })}
    </ComposedChart>
  );
}

function PointDetails({ point, series, format }: Pick<PlotProps, "series" | "format"> & { point: Point }) {
  return (
    <div className="whitespace-nowrap rounded-lg border bg-raised px-3 py-2 text-xs/5 shadow-float">
      <p className="font-medium">{describeStart(point.startsAt)}</p>
      {series.map(({ label, colour, read }) => (
        <p key={label} className="flex items-center gap-1.5">
          <span className="size-2 rounded-xs" style={{ background: colour }} />
          <span className="mr-auto pr-4 text-muted">{label}</span>
          <span className="tabular-nums">{format(read(point))}</span>
        </p>
      ))}
    </div>
  );
}
