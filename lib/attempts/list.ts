import type { z } from "zod";
import type { Principal } from "../access/principal.ts";
import type { Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { reachOf, type Scanned, scan, toScannedPage } from "../db/scan.ts";
import { deliveryFilterSchema, inRangeOfEvent } from "../deliveries/filter.ts";
import { findDelivery, oneDeliverySchema } from "../deliveries/read.ts";
import { isPublic, seesInternal, showsBodyTo } from "../event-types/visibility.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor, toPage } from "../paging.ts";
import {
  type Attempt,
  type AttemptRow,
  attemptColumns,
  attemptErrorCode,
  attemptOutcome,
  attemptSchema,
  latestAttempts,
  toAttempt,
} from "./attempt.ts";

export const listDeliveryAttempts = operation({
  name: "delivery.list_attempts",
  summary: "List a delivery's attempts",
  permission: "webhooks.view",
  input: oneDeliverySchema.extend(pageFields),
  output: pageSchema(attemptSchema),
  async run({ db: { sql }, principal }, { limit, cursor, ...input }) {
    const { id } = await findDelivery(sql, input, principal);
    const attempts = await latestAttempts(sql, id, limit + 1, readCursor(cursor, /^\d{1,9}$/));
    return toPage(await hideEchoes(sql, principal, attempts), limit, (attempt) => String(attempt.number));
  },
});

const filterSchema = deliveryFilterSchema.extend({
  tenantId: tenantIdSchema.optional(),
  outcome: attemptSchema.shape.outcome.optional(),
});

/** The start in microseconds, the delivery and the attempt's number. */
const positionForm = /^\d{1,16} dlv_[0-9a-f]{32} \d{1,9}$/;

export const listAttempts = operation({
  name: "attempt.list",
  summary: "List attempts by when they started; `status` is that of their delivery",
  permission: "webhooks.view",
  input: filterSchema.extend(pageFields),
  output: pageSchema(attemptSchema),
  async run({ db: { sql }, principal }, { limit, cursor, ...filter }) {
    const isVisible = !seesInternal(principal) && ofEvent(sql, sql`attempt.delivery_id`, isPublic(sql));
    const position = readCursor(cursor, positionForm);
    const tenantIds = await tenantsInScope(sql, filter);
    const newestFirst = () => sql`order by attempt.started_at desc, attempt.delivery_id desc, attempt.number desc`;
    const ordered = sql`
      select delivery_id, number, started_at,
        ${allOf(sql, [sql`(${isUnindexed(sql, filter)}) is true`, isVisible])} as is_match
      from webhooks.delivery_attempt attempt
      where ${allOf(sql, [isIndexed(sql, filter), position && isBefore(sql, position)])} ${newestFirst()}`;
    // The only index on time starts with the tenant, so a list across tenants merges the newest of each.
    const reach = Math.max(Math.ceil(reachOf() / (tenantIds.length || 1)), limit + 1);
    const rows = await sql<(AttemptRow & Scanned & { position: string })[]>`
      select ${attemptColumns(sql)}, is_match, is_edge,
        concat_ws(' ', (extract(epoch from started_at) * 1000000)::bigint,
          webhooks.public_id('dlv', delivery_id), number) as position
      from (
        select delivery_id as found_id, number as found_number, is_match, is_edge
        from unnest(${tenantIds}::text[]) as scope (id), lateral (${scan(sql, ordered, { reach, limit: limit + 1 })}) as attempt
        ${newestFirst()} limit ${limit + 1}
      ) as found, lateral (
        select * from webhooks.delivery_attempt where (delivery_id, number) = (found_id, found_number) limit 1
      ) as attempt ${newestFirst()}`;
    const { data, nextCursor } = toScannedPage(rows, limit, (row) => row.position);
    const attempts = data.map(({ position, isMatch, isEdge, ...row }) => toAttempt(row));
    return { data: await hideEchoes(sql, principal, attempts), nextCursor };
  },
});

function ofEvent(sql: Sql, deliveryId: Fragment, condition: Fragment): Fragment {
  return sql`(select ${condition} from webhooks.event
    where event.id = (select event_id from webhooks.delivery where delivery.id = ${deliveryId}))`;
}

/** A receiver's reply may quote the body, so it is hidden from whoever may not see that. */
async function hideEchoes(sql: Sql, principal: Principal, attempts: Attempt[]): Promise<Attempt[]> {
  const rows = await sql<{ id: string }[]>`
    select webhooks.public_id('dlv', given.id) as id
    from unnest(${attempts.map(({ deliveryId }) => deliveryId)}::uuid[]) as given (id)
    where not ${ofEvent(sql, sql`given.id`, showsBodyTo(sql, principal))}`;
  const hidden = new Set(rows.map(({ id }) => id));
  return attempts.map((attempt) => (hidden.has(attempt.deliveryId) ? { ...attempt, responseExcerpt: null } : attempt));
}

type Filter = z.output<typeof filterSchema>;

async function tenantsInScope(sql: Sql, { tenantId, endpointId, eventId }: Filter): Promise<string[]> {
  if (tenantId) return [tenantId];
  const ofEndpoint = endpointId && sql`select tenant_id from webhooks.endpoint where id = ${endpointId}::uuid`;
  const ofEvent = eventId && sql`select tenant_id from webhooks.event where id = ${eventId}::uuid`;
  const rows = await (ofEndpoint ||
    ofEvent ||
    sql`select id as tenant_id from webhooks.tenant where deleted_at is null`);
  return rows.map((row) => row.tenantId);
}

/** Expects the tenant as `scope.id`. One event's attempts are found by the primary key instead. */
function isIndexed(sql: Sql, { eventId, since, until }: Filter): Fragment {
  return allOf(sql, [
    eventId
      ? sql`delivery_id ${inRangeOfEvent(sql, eventId)} and (tenant_id = scope.id) is true`
      : sql`tenant_id = scope.id`,
    since && sql`started_at >= ${new Date(since)}::timestamptz`,
    until && sql`started_at < ${new Date(until)}::timestamptz`,
  ]);
}

function isUnindexed(sql: Sql, filter: Filter): Fragment {
  const ofDelivery = (column: Fragment) =>
    sql`(select ${column} from webhooks.delivery where id = attempt.delivery_id)`;
  return allOf(sql, [
    filter.endpointId && sql`endpoint_id = ${filter.endpointId}::uuid`,
    filter.outcome && sql`${attemptOutcome(sql)} = ${filter.outcome}`,
    filter.errorCode && sql`${attemptErrorCode(sql)} = ${filter.errorCode}`,
    filter.status && sql`${ofDelivery(sql`status`)} = any (${[filter.status].flat()}::text[])`,
    filter.eventType && sql`${ofDelivery(sql`event_type`)} = ${filter.eventType}`,
  ]);
}

function isBefore(sql: Sql, position: string): Fragment {
  const [microseconds = "", deliveryId = "", number = ""] = position.split(" ");
  return sql`(started_at, delivery_id, number) <
    (timestamptz 'epoch' + ${microseconds}::bigint * interval '1 microsecond', ${deliveryId}::uuid, ${number}::int)`;
}
