import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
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
  const { first, end } = idRange("evt", filter);
  return allOf(sql, [
    filter.tenantId && sql`event.tenant_id = ${filter.tenantId}`,
    filter.type && sql`event.type = ${filter.type}`,
    filter.orderingKey && sql`event.ordering_key = ${filter.orderingKey}`,
    filter.idempotencyKey && sql`event.idempotency_key = ${filter.idempotencyKey}`,
    filter.setAside !== undefined && sql`(event.set_aside_reason is not null) = ${filter.setAside}`,
    filter.onlyPublic && isPublic(sql),
    first && sql`event.id >= ${first}::uuid`,
    end && sql`event.id < ${end}::uuid`,
    filter.afterId && sql`event.id > ${filter.afterId}::uuid`,
    filter.beforeId && sql`event.id < ${filter.beforeId}::uuid`,
  ]);
}
