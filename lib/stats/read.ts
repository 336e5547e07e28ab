import { and, eq, gte, isNull } from "drizzle-orm";
import { z } from "zod";
import { type Database, onlyRow } from "../db/database.ts";
import { endpoint } from "../db/schema/endpoints.ts";
import { rollup } from "../db/schema/statistics.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { notFound } from "../problem.ts";
import { addCounters, type Counters, scopeKey } from "./counters.ts";
import { defaultRange, type Range, rangeShapes, ranges } from "./ranges.ts";
import { causeSchema, failureCauses, summarise, summarySchema } from "./summary.ts";

type Scope = Parameters<typeof scopeKey>[0];

const range = z.enum(ranges, "Must be 1h, 24h, 7d or 30d.").default(defaultRange);

const statsSchema = z
  .object({
    since: z.iso.datetime(),
    until: z.iso.datetime(),
    stepSeconds: z.int(),
    totals: summarySchema,
    series: z.array(summarySchema.extend({ startsAt: z.iso.datetime() })).describe("Oldest first, with no gaps."),
    failures: z.array(causeSchema),
    backlog: z
      .object({ count: z.int(), oldestAgeSeconds: z.number().nullable() })
      .describe("Unfinished deliveries now, whatever the range."),
  })
  .meta({ id: "Statistics" });

export type Stats = z.output<typeof statsSchema>;

export const getStats = operation({
  name: "stats.get",
  summary: "Get the statistics of the instance or of a tenant",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional(), range }),
  output: statsSchema,
  run: ({ db }, input) => readStats(db, input, input.range),
});

export const getEndpointStats = operation({
  name: "stats.get_endpoint",
  summary: "Get the statistics of an endpoint",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema, endpointId: idSchema("ep"), range }),
  output: statsSchema,
  async run({ db }, input) {
    const isOwn = and(eq(endpoint.id, input.endpointId), eq(endpoint.tenantId, input.tenantId));
    if (!(await db.$count(endpoint, and(isOwn, isNull(endpoint.deletedAt))))) throw notFound("endpoint");
    return readStats(db, input, input.range);
  },
});

async function readStats(db: Database, scope: Scope, range: Range): Promise<Stats> {
  const { resolution, stepSeconds, points } = rangeShapes[range];
  const { now, ...backlog } = await readBacklog(db, scope);
  const stepMs = stepSeconds * 1000;
  const since = new Date((Math.floor(now.getTime() / stepMs) - (points - 1)) * stepMs);

  const rows = await db
    .select({ startsAt: rollup.startsAt, counters: rollup.counters })
    .from(rollup)
    .where(and(eq(rollup.scope, scopeKey(scope)), eq(rollup.resolution, resolution), gte(rollup.startsAt, since)));

  const steps = Array.from({ length: points }, (): Counters => ({}));
  for (const { startsAt, counters } of rows) {
    const step = steps[Math.floor((startsAt.getTime() - since.getTime()) / stepMs)];
    if (step) addCounters(step, counters);
  }
  const total = steps.reduce(addCounters, {});

  return {
    since: since.toISOString(),
    until: now.toISOString(),
    stepSeconds,
    totals: summarise(total),
    series: steps.map((counters, index) => ({
      startsAt: new Date(since.getTime() + index * stepMs).toISOString(),
      ...summarise(counters),
    })),
    failures: failureCauses(total),
    backlog,
  };
}

async function readBacklog({ sql }: Database, { tenantId, endpointId }: Scope) {
  const byTenant = tenantId
    ? sql`endpoint_id in (select id from webhooks.endpoint where tenant_id = ${tenantId})`
    : sql`true`;
  const inScope = endpointId ? sql`endpoint_id = ${endpointId}::uuid` : byTenant;
  return onlyRow(
    await sql<{ now: Date; count: number; oldestAgeSeconds: number | null }[]>`
      select webhooks.now() as now,
        (select count(*)::int from webhooks.queue where ${inScope}) as count,
        (select round(extract(epoch from webhooks.now() - created_at))::int from webhooks.delivery
          where id = (select delivery_id from webhooks.queue where ${inScope} order by delivery_id limit 1)
        ) as oldest_age_seconds`,
  );
}
