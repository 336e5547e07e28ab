import type { Sql } from "../db/database.ts";
import { enqueue, type NewDelivery } from "../queue/enqueue.ts";
import { lockTenants } from "../queue/locks.ts";
import { planDeliveries, type RoutableEvent, routableColumns } from "../routing/plan.ts";
import { loadRoutingTables } from "../routing/table.ts";
import { findUnrouted } from "./progress.ts";

/** The tenant's live events are not routed while a backfill holds its lock. */
const deliveriesPerCall = 1000;

interface Backfill {
  tenantId: string;
  /** Oldest first. */
  eventIds: string[];
  /** Adds deliveries for this endpoint alone. */
  endpointId?: string;
}

/**
 * Routes events again by today's subscriptions, and adds the deliveries that they lack. It takes as many of the events
 * as the tenant's fan-out allows, at least one, and says which. Call it inside a transaction.
 */
export async function backfill(sql: Sql, { tenantId, eventIds, endpointId }: Backfill) {
  await lockTenants(sql, [tenantId]);
  const tables = await loadRoutingTables(sql, [tenantId]);
  const taken = eventIds.slice(0, Math.ceil(deliveriesPerCall / (tables.get(tenantId)?.fanOut() ?? 1)));
  const events = await claimRouted(sql, tenantId, taken);

  let created = 0;
  for await (const { deliveries, setAside } of planDeliveries(sql, tables, events)) {
    const wanted = deliveries.filter((delivery) => !endpointId || delivery.endpointId === endpointId);
    const missing = await withoutExisting(sql, wanted);
    await enqueue(sql, missing);
    created += missing.length;
    for (const { eventId, reason } of setAside) {
      await sql`update webhooks.event set set_aside_reason = ${reason} where id = ${eventId}::uuid`;
    }
  }
  return { taken, created };
}

/** Leaves an event that is still in the outbox to the router, which counts on none of its deliveries existing. */
async function claimRouted(sql: Sql, tenantId: string, eventIds: string[]): Promise<RoutableEvent[]> {
  const unrouted = await findUnrouted(
    sql,
    eventIds.map((id) => ({ id, tenantId })),
  );
  const ids = eventIds.filter((id) => !unrouted.has(id));
  await sql`
    update webhooks.event set set_aside_reason = null where id = any (${ids}::uuid[]) and set_aside_reason is not null`;
  return await sql<RoutableEvent[]>`
    select ${routableColumns(sql)} from webhooks.event
    where id = any (${ids}::uuid[]) and erased_at is null order by id`;
}

async function withoutExisting(sql: Sql, deliveries: NewDelivery[]): Promise<NewDelivery[]> {
  const rows = await sql<{ id: string }[]>`
    select webhooks.public_id('dlv', id) as id from webhooks.delivery
    where id = any (${deliveries.map((delivery) => delivery.id)}::uuid[])`;
  const existing = new Set(rows.map((row) => row.id));
  return deliveries.filter((delivery) => !existing.has(delivery.id));
}
