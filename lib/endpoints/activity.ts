import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { summarise, summarySchema } from "../stats/summary.ts";

const hours = 24;

const hourSchema = summarySchema.pick({ delivered: true, failed: true });

export const activitySchema = summarySchema
  .pick({ delivered: true, failed: true, successRate: true })
  .extend({ hours: z.array(hourSchema).describe("Oldest first; the last is still running.") })
  .describe(`Attempts in the last ${hours} hours.`);

export type Activity = z.output<typeof activitySchema>;

/** One query for a whole page of endpoints, which leaves the roll-ups' histograms in the database. */
export async function addActivity<Row extends { id: string }>(sql: Sql, endpoints: Row[]) {
  const rows = await sql<(z.output<typeof hourSchema> & { scope: string; hoursAgo: number })[]>`
    select scope, floor(extract(epoch from webhooks.now() - starts_at) / 3600)::int as hours_ago,
      coalesce((counters ->> 'succeeded')::int, 0) as delivered, coalesce((counters ->> 'failed')::int, 0) as failed
    from webhooks.rollup
    where scope = any (${endpoints.map(({ id }) => id)}::text[]) and resolution = 'hour'
      and starts_at > webhooks.now() - make_interval(hours => ${hours}::int)`;
  const byHour = new Map(rows.map(({ scope, hoursAgo, ...counts }) => [`${scope} ${hoursAgo}`, counts]));

  return endpoints.map((endpoint) => {
    const series = Array.from(
      { length: hours },
      (_, index) => byHour.get(`${endpoint.id} ${hours - 1 - index}`) ?? { delivered: 0, failed: 0 },
    );
    const total = (name: "delivered" | "failed") => series.reduce((sum, hour) => sum + hour[name], 0);
    const { delivered, failed, successRate } = summarise({ succeeded: total("delivered"), failed: total("failed") });
    return { ...endpoint, activity: { delivered, failed, successRate, hours: series } };
  });
}
