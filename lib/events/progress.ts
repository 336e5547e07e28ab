import type { Sql } from "../db/database.ts";
import type { DeliveryStatus } from "../deliveries/filter.ts";
import { deliveryIdRange } from "../ids.ts";

export type DeliveryCounts = Partial<Record<DeliveryStatus, number>>;

/** By event id. An event with no deliveries has no entry. */
export async function countDeliveriesOf(sql: Sql, eventIds: string[]): Promise<Map<string, DeliveryCounts>> {
  const ranges = eventIds.map(deliveryIdRange);
  const rows = await sql<{ eventId: string; counts: Record<string, number> }[]>`
    select wanted.event_id, jsonb_object_agg(status, count) as counts
    from unnest(
      ${eventIds}::text[], ${ranges.map(({ first }) => first)}::uuid[], ${ranges.map(({ last }) => last)}::uuid[]
    ) as wanted (event_id, first_id, last_id), lateral (
      select status, count(*) from webhooks.delivery where id between first_id and last_id group by status
    ) as counted
    group by wanted.event_id`;
  return new Map(rows.map(({ eventId, counts }) => [eventId, counts]));
}

/** The ids of those events that are still in the outbox. */
export async function findUnrouted(sql: Sql, events: { id: string; tenantId: string }[]): Promise<Set<string>> {
  if (events.length === 0) return new Set();
  const rows = await sql<{ id: string }[]>`
    select webhooks.public_id('evt', event_id) as id from webhooks.outbox
    where tenant_id = any (${[...new Set(events.map((event) => event.tenantId))]}::text[])
      and event_id = any (${events.map((event) => event.id)}::uuid[])`;
  return new Set(rows.map((row) => row.id));
}
