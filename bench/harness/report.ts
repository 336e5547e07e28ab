import { availableParallelism, cpus, totalmem } from "node:os";
import { connect, onlyRow } from "../../lib/db/database.ts";
import { version } from "../../lib/version.ts";
import type { Scenario } from "../scenarios.ts";
import type { Figures } from "./stage.ts";
import { percentile } from "./statistics.ts";

export async function describeMachine(clusterUrl: string): Promise<string> {
  const { sql } = connect(clusterUrl, { max: 1 });
  const { server, fsync } = onlyRow(
    await sql<{ server: string; fsync: string }[]>`
      select split_part(current_setting('server_version'), ' ', 1) as server, current_setting('fsync') as fsync`,
  );
  await sql.end();
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, ${process.platform} ${process.arch}`,
    `Hookwell ${version}, Node ${process.versions.node}, PostgreSQL ${server} with fsync ${fsync}`,
  ].join("\n");
}

export function formatFigure(value: number): string {
  if (Number.isNaN(value)) return "";
  return value.toLocaleString("en-US", { maximumFractionDigits: value >= 100 ? 0 : value >= 10 ? 1 : 2 });
}

/** A Markdown table of medians, a column for each contender, and the ratios of the first figure. */
export function formatResults({ ours, references = {}, remarks }: Scenario, runs: Map<string, Figures[]>): string {
  const names = [...runs.keys()];
  const labels = [...new Set([...runs.values()].flat().flatMap(Object.keys))];
  const median = (name: string, label: string) =>
    percentile(runs.get(name)?.map((figures) => figures[label] ?? Number.NaN) ?? [], 50);

  const rows = labels.map((label) => [label, ...names.map((name) => formatFigure(median(name, label)))]);
  const [headline = ""] = labels;
  const ratios = Object.keys(ours).flatMap((name) =>
    Object.keys(references).map((reference) => {
      const ratio = median(name, headline) / median(reference, headline);
      return `${name} / ${reference}, ${headline}: ${ratio.toFixed(2)}`;
    }),
  );
  const medians = names.map((name) => Object.fromEntries(labels.map((label) => [label, median(name, label)])));
  return [formatTable(["", ...names], rows), "", ...ratios, ...(remarks?.(medians) ?? [])].join("\n").trimEnd();
}

export function formatTable(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column === 0 ? "" : ":").padStart(width, "-"));
  const pad = (cell: string, column: number) => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return [header, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}
