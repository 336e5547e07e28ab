import { clsx } from "clsx";
import type { Stats } from "@/lib/stats/read.ts";
import { countOf, formatCompact, formatCount, formatDuration, formatPercent } from "../format.ts";
import { RowLink } from "../ui/link.tsx";

/** The address of the deliveries behind a figure, within the scope that the statistics have. */
export type DeliveriesLink = (filter: { status?: string; errorCode?: string; since?: string }) => string;

function formatFigure(count: number): string {
  return count < 1_000_000 ? formatCount(count) : formatCompact(count);
}

export function Figures({ stats, linkTo }: { stats: Stats; linkTo: DeliveriesLink }) {
  const { since, totals, backlog } = stats;
  const figures = [
    {
      label: "Success rate",
      value: formatPercent(totals.successRate),
      note: `of ${countOf(totals.delivered + totals.failed, "attempt")}`,
      href: linkTo({ since }),
    },
    {
      label: "Delivered",
      value: formatFigure(totals.delivered),
      note: "answered with 2xx",
      href: linkTo({ status: "delivered", since }),
    },
    {
      label: "Failed attempts",
      value: formatFigure(totals.failed),
      note: stats.failures.length > 0 ? `from ${countOf(stats.failures.length, "cause")}` : "none failed",
      href: linkTo({ status: "retrying,dead_letter", since }),
    },
    {
      label: "Dead letters",
      value: formatFigure(totals.deadLetters),
      note: totals.deadLetters > 0 ? "ran out of retries" : "none given up on",
      href: linkTo({ status: "dead_letter" }),
      isBad: totals.deadLetters > 0,
    },
    {
      label: "Backlog",
      value: formatFigure(backlog.count),
      note:
        backlog.oldestAgeSeconds === null
          ? "nothing waiting"
          : `oldest ${formatDuration(backlog.oldestAgeSeconds * 1000)}`,
      href: linkTo({ status: "pending,retrying" }),
    },
  ];

  return (
    <ul aria-label="Figures" className="grid grid-cols-2 gap-px overflow-clip rounded-lg border bg-line md:grid-cols-5">
      {figures.map(({ label, value, note, href, isBad }) => (
        <li key={label} className="relative bg-surface px-4 py-3.5 hover:bg-subtle max-md:first:col-span-2">
          <RowLink href={href} className="text-muted">
            {label}
          </RowLink>
          <p className={clsx("mt-1 font-semibold text-2xl tabular-nums tracking-tight", isBad && "text-bad")}>
            {value}
          </p>
          <p className="mt-0.5 text-muted text-xs">{note}</p>
        </li>
      ))}
    </ul>
  );
}
