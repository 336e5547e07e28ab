import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { alongIndex, scan } from "../db/scan.ts";
import { isPublic } from "../event-types/visibility.ts";
import { eventTypeSchema } from "../input.ts";
import { keySchema } from "./new-event.ts";
import { idRange, timeRangeFields } from "./time-range.ts";

export const eventFilterSchema = z.strictObject({
  type: eventTypeSchema.optional(),
  orderingKey: keySchema.optional(),
  idempotencyKey: keySchema.optional(),
  setAside: z.boolean().optional().describe("Whether routing set it aside."),
  ...timeRangeFields,
});

export interface EventFilter extends z.output<typeof eventFilterSchema> {
  tenantId?: string;
  /** Leaves out what a tenant may not see. */
  onlyPublic?: boolean;
  /** Exclusive bounds, for walking in batches. */
  afterId?: string | null;
  beforeId?: string;
}

/** A condition on `event`. */
export function eventMatches(sql: Sql, filter: EventFilter): Fragment {
  return allOf(sql, [
    filter.tenantId && sql`event.tenant_id = ${filter.tenantId}`,
    isIndexed(sql, filter),
    isUnindexed(sql, filter),
  ]);
}

/** The `id` of the newest events that match, as a `scan`. */
export function scanEvents(sql: Sql, filter: EventFilter, bounds: Parameters<typeof scan>[2]): Fragment {
  const { tenantId } = filter;
  const hasOwnIndex = Boolean(filter.idempotencyKey || filter.orderingKey || filter.setAside);
  const { where, order } = alongIndex(sql, { tenant_id: hasOwnIndex ? undefined : tenantId });
  const isOfTenant = hasOwnIndex && tenantId && sql`event.tenant_id = ${tenantId}`;
  const ordered = sql`
    select id, ${isUnindexed(sql, filter)} as is_match from webhooks.event
    where ${allOf(sql, [where, isOfTenant, isIndexed(sql, filter)])} order by ${order}`;
  return scan(sql, ordered, bounds);
}

/** A table named `event`, of a tenant's or the instance's newest events. */
export function newestEvents(sql: Sql, tenantId: string | null | undefined, count: number): Fragment {
  const { where, order } = alongIndex(sql, { tenant_id: tenantId ?? undefined });
  return sql`(select * from webhooks.event where ${where} order by ${order} limit ${count}) as event`;
}

function isIndexed(sql: Sql, filter: EventFilter): Fragment {
  const { first, end } = idRange("evt", filter);
  return allOf(sql, [
    filter.orderingKey && sql`event.ordering_key = ${filter.orderingKey}`,
    filter.idempotencyKey && sql`event.idempotency_key = ${filter.idempotencyKey}`,
    filter.setAside && sql`event.set_aside_reason is not null`,
    first && sql`event.id >= ${first}::uuid`,
    end && sql`event.id < ${end}::uuid`,
    filter.afterId && sql`event.id > ${filter.afterId}::uuid`,
    filter.beforeId && sql`event.id < ${filter.beforeId}::uuid`,
  ]);
}

function isUnindexed(sql: Sql, filter: EventFilter): Fragment {
  return allOf(sql, [
    filter.type && sql`event.type = ${filter.type}`,
    filter.setAside === false && sql`event.set_aside_reason is null`,
    filter.onlyPublic && isPublic(sql),
  ]);
}
