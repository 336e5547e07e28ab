import { z } from "zod";
import { onlyRow, type Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { deliveryStatuses } from "../db/schema/history.ts";
import { errorCodes } from "../egress/failures.ts";
import { isOfPublicEvent } from "../event-types/visibility.ts";
import { idRange, timeRangeFields } from "../events/time-range.ts";
import { deliveryIdRange, idSchema } from "../ids.ts";
import { eventTypeSchema } from "../input.ts";
import type { DeliveryRef } from "../queue/transitions.ts";

export type DeliveryStatus = (typeof deliveryStatuses)[number];

export const unfinishedStatuses: DeliveryStatus[] = ["pending", "retrying"];
export const finishedStatuses: DeliveryStatus[] = ["delivered", "dead_letter", "cancelled"];
const troubleStatuses: DeliveryStatus[] = ["retrying", "dead_letter", "cancelled"];

/** Times are those of publishing. */
export const deliveryFilterSchema = z.strictObject({
  status: z.enum(deliveryStatuses).optional(),
  endpointId: idSchema("ep").optional(),
  eventId: idSchema("evt").optional(),
  eventType: eventTypeSchema.optional(),
  errorCode: z.enum(errorCodes).optional(),
  ...timeRangeFields,
});

export interface DeliveryFilter extends z.output<typeof deliveryFilterSchema> {
  tenantId?: string;
  /** Leaves out what a tenant may not see. */
  onlyPublic?: boolean;
  ids?: string[];
  /** Narrows `status` further. */
  statuses?: readonly DeliveryStatus[];
  /** Exclusive bounds, for walking in batches. */
  afterId?: string | null;
  beforeId?: string | null;
  /** Inclusive, as text, since a `Date` would drop the microseconds. */
  createdBy?: string;
  finishedBy?: string;
}

interface Walk {
  limit?: number;
  oldestFirst?: boolean;
}

/** Newest first, unless asked otherwise. */
export async function findDeliveries(sql: Sql, filter: DeliveryFilter, walk: Walk = {}): Promise<DeliveryRef[]> {
  const slice = () => sql`order by delivery.id ${walk.oldestFirst ? sql`asc` : sql`desc`} limit ${walk.limit ?? null}`;
  return await sql<DeliveryRef[]>`
    select webhooks.public_id('dlv', id) as id, tenant_id, webhooks.public_id('ep', endpoint_id) as endpoint_id
    from (${matching(sql, filter, slice)}) as delivery ${slice()}`;
}

export async function countDeliveries(sql: Sql, filter: DeliveryFilter): Promise<number> {
  const counted = sql<
    { count: number }[]
  >`select count(*)::int from (${matching(sql, filter, () => sql``)}) as delivery`;
  return onlyRow(await counted).count;
}

/** A branch for each status, since each is found through an index of its own. */
function matching(sql: Sql, filter: DeliveryFilter, slice: () => Fragment): Fragment {
  const branch = (source: Fragment, condition: Fragment) =>
    sql`(select id, tenant_id, endpoint_id from ${source} where ${condition} and ${matches(sql, filter)} ${slice()})`;
  const history = () => sql`webhooks.delivery`;

  const statuses = deliveryStatuses.filter(
    (status) =>
      status === (filter.status ?? status) &&
      (filter.statuses?.includes(status) ?? true) &&
      (!filter.errorCode || troubleStatuses.includes(status)),
  );
  // Nearly all of history is delivered, so a walk that includes those finds its rows at once.
  if (statuses.includes("delivered") || statuses.length === 0) {
    return branch(history(), sql`status = any (${statuses}::text[])`);
  }
  return statuses
    .map((status) =>
      status === "pending" ? branch(queued(sql), sql`status = 'pending'`) : branch(history(), sql`trouble = ${status}`),
    )
    .reduce((all, next) => sql`${all} union all ${next}`);
}

/** Unfinished deliveries, reached from the queue. The `limit` keeps the planner from walking history instead. */
function queued(sql: Sql): Fragment {
  return sql`(
    select queue.delivery_id as id, queue.tenant_id, queue.endpoint_id, history.*
    from webhooks.queue, lateral (
      select status, event_id, event_type, last_error_code, created_at, finished_at
      from webhooks.delivery where id = queue.delivery_id limit 1) as history
  ) as delivery`;
}

function matches(sql: Sql, filter: DeliveryFilter): Fragment {
  const { first, end } = idRange("dlv", filter);
  return allOf(sql, [
    filter.tenantId && sql`tenant_id = ${filter.tenantId}`,
    filter.endpointId && sql`endpoint_id = ${filter.endpointId}::uuid`,
    filter.eventId && sql`id ${inRangeOfEvent(sql, filter.eventId)}`,
    filter.eventType && sql`event_type = ${filter.eventType}`,
    filter.errorCode && sql`last_error_code = ${filter.errorCode}`,
    filter.ids && sql`id = any (${filter.ids}::uuid[])`,
    filter.onlyPublic && isOfPublicEvent(sql),
    first && sql`id >= ${first}::uuid`,
    end && sql`id < ${end}::uuid`,
    filter.afterId && sql`id > ${filter.afterId}::uuid`,
    filter.beforeId && sql`id < ${filter.beforeId}::uuid`,
    filter.createdBy && sql`created_at <= ${filter.createdBy}::text::timestamptz`,
    filter.finishedBy && sql`finished_at <= ${filter.finishedBy}::text::timestamptz`,
  ]);
}

/** Follows a column that holds a delivery's id. */
export function inRangeOfEvent(sql: Sql, eventId: string): Fragment {
  const { first, last } = deliveryIdRange(eventId);
  return sql`between ${first}::uuid and ${last}::uuid`;
}
