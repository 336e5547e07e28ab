import type { Sql } from "../db/database.ts";
import type { Samples } from "./exposition.ts";

export async function addToTotals(sql: Sql, samples: Samples): Promise<void> {
  if (samples.size === 0) return;
  // In key order, so that two workers cannot deadlock.
  await sql`
    insert into webhooks.metric as stored (series, value)
    select * from unnest(${[...samples.keys()]}::text[], ${[...samples.values()]}::float8[]) order by 1
    on conflict (series) do update set value = stored.value + excluded.value`;
}

export async function readTotals(sql: Sql): Promise<Samples> {
  const rows = await sql<{ series: string; value: number }[]>`select series, value from webhooks.metric`;
  return new Map(rows.map(({ series, value }) => [series, value]));
}
