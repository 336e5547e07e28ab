import { z } from "zod";
import { onlyRow, type Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { alongIndex, countScanned, type Scanned, scan } from "../db/scan.ts";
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

const statusSchema = z.enum(deliveryStatuses);

/** Times are those of publishing. */
export const deliveryFilterSchema = z.strictObject({
  status: z
    .union([statusSchema, z.array(statusSchema).min(1)], `Must be one or more of ${deliveryStatuses.join(", ")}.`)
    .optional(),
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

/** Newest first, unless asked otherwise. Reads as far as it takes. */
export async function findDeliveries(sql: Sql, filter: DeliveryFilter, walk: Walk = {}): Promise<DeliveryRef[]> {
  const { limit = null, oldestFirst } = walk;
  const found = branches(sql, filter, oldestFirst).map(
    ({ rows, matches, order }) =>
      sql`select id, tenant_id, endpoint_id from ${rows} and ${matches} order by ${order} limit ${limit}`,
  );
  return await sql<DeliveryRef[]>`
    select webhooks.public_id('dlv', id) as id, tenant_id, webhooks.public_id('ep', endpoint_id) as endpoint_id
    from (${unionOf(sql, found)}) as delivery
    order by delivery.id ${oldestFirst ? sql`asc` : sql`desc`} limit ${limit}`;
}

export async function countDeliveries(sql: Sql, filter: DeliveryFilter): Promise<number> {
  const found = branches(sql, filter).map(({ rows, matches }) => sql`select from ${rows} and ${matches}`);
  return onlyRow(await sql<{ count: number }[]>`select count(*)::int from (${unionOf(sql, found)}) as delivery`).count;
}

export function countDeliveriesWithin(sql: Sql, filter: DeliveryFilter, reach: number) {
  return countScanned(sql, scans(sql, filter, { reach, limit: null }));
}

export async function scanDeliveries(sql: Sql, filter: DeliveryFilter, bounds: { reach: number; limit: number }) {
  return await sql<(Scanned & { id: string })[]>`
    select webhooks.public_id('dlv', id) as id, is_match, is_edge
    from (${scans(sql, filter, bounds)}) as delivery order by delivery.id desc`;
}

function scans(sql: Sql, filter: DeliveryFilter, bounds: Parameters<typeof scan>[2]): Fragment {
  const scanned = branches(sql, filter).map(({ rows, matches, order }) =>
    scan(sql, sql`select id, ${matches} as is_match from ${rows} order by ${order}`, bounds),
  );
  return unionOf(sql, scanned);
}

function unionOf(sql: Sql, queries: Fragment[]): Fragment {
  return queries.map((query): Fragment => sql`(${query})`).reduce((all, next) => sql`${all} union all ${next}`);
}

interface Branch {
  /** A table and a `where` that one index serves. They never include another tenant's rows. */
  rows: Fragment;
  order: Fragment;
  /** The rest of the filter. */
  matches: Fragment;
}

/** A branch for each status, since each is found through an index of its own. */
function branches(sql: Sql, filter: DeliveryFilter, oldestFirst = false): Branch[] {
  const { tenantId, endpointId } = filter;
  const statuses = deliveryStatuses.filter(
    (status) =>
      [filter.status ?? status].flat().includes(status) &&
      (filter.statuses?.includes(status) ?? true) &&
      (!filter.errorCode || troubleStatuses.includes(status)),
  );
  const history = () => sql`webhooks.delivery`;
  const inScope = () =>
    allOf(sql, [tenantId && sql`tenant_id = ${tenantId}`, endpointId && sql`endpoint_id = ${endpointId}::uuid`]);

  function branch(table: Fragment, key: Parameters<typeof alongIndex>[1], condition?: Fragment, only = statuses) {
    const { where, order } = alongIndex(sql, key, oldestFirst ? "asc" : "desc");
    return {
      rows: sql`${table} where ${allOf(sql, [where, condition, inIdRange(sql, filter)])}`,
      order,
      matches: allOf(sql, [sql`status = any (${only}::text[])`, isOfScope(sql, filter), matches(sql, filter)]),
    };
  }

  if (statuses.length === 0) return [branch(history(), {}, sql`false`)];
  if (filter.ids || filter.eventId) return [branch(history(), {}, isOfScope(sql, filter))];
  // Nearly all of history is delivered, so a walk that includes those finds its rows at once.
  if (statuses.includes("delivered")) {
    if (!endpointId) return [branch(history(), { tenant_id: tenantId })];
    const isOwn = sql`exists (
      select from webhooks.endpoint where id = ${endpointId}::uuid and tenant_id = coalesce(${tenantId ?? null}, tenant_id))`;
    return [branch(history(), { endpoint_id: endpointId }, isOwn)];
  }
  return statuses.map((status) =>
    status === "pending"
      ? branch(queued(sql), {}, inScope(), [status])
      : branch(history(), { trouble: status, tenant_id: tenantId }),
  );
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

function inIdRange(sql: Sql, filter: DeliveryFilter): Fragment {
  const { first, end } = idRange("dlv", filter);
  return allOf(sql, [
    filter.eventId && sql`id ${inRangeOfEvent(sql, filter.eventId)}`,
    filter.ids && sql`id = any (${filter.ids}::uuid[])`,
    first && sql`id >= ${first}::uuid`,
    end && sql`id < ${end}::uuid`,
    filter.afterId && sql`id > ${filter.afterId}::uuid`,
    filter.beforeId && sql`id < ${filter.beforeId}::uuid`,
  ]);
}

/** Written so that no index serves it, which leaves the choice of index to the branch. */
function isOfScope(sql: Sql, { tenantId, endpointId }: DeliveryFilter): Fragment {
  return allOf(sql, [
    tenantId && sql`(tenant_id = ${tenantId}) is true`,
    endpointId && sql`(endpoint_id = ${endpointId}::uuid) is true`,
  ]);
}

function matches(sql: Sql, filter: DeliveryFilter): Fragment {
  return allOf(sql, [
    filter.eventType && sql`event_type = ${filter.eventType}`,
    filter.errorCode && sql`last_error_code = ${filter.errorCode}`,
    filter.createdBy && sql`created_at <= ${filter.createdBy}::text::timestamptz`,
    filter.finishedBy && sql`finished_at <= ${filter.finishedBy}::text::timestamptz`,
    filter.onlyPublic && isOfPublicEvent(sql),
  ]);
}

/** Follows a column that holds a delivery's id. */
export function inRangeOfEvent(sql: Sql, eventId: string): Fragment {
  const { first, last } = deliveryIdRange(eventId);
  return sql`between ${first}::uuid and ${last}::uuid`;
}
