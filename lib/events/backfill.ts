import type { Sql } from "../db/database.ts";
import { deliveryIdRange } from "../ids.ts";
import { lockTenants } from "../queue/locks.ts";
import { loadRouting, planDeliveries, type RoutableEvent, type RoutingOptions, readRoutable } from "../routing/plan.ts";
import { storePlan } from "../routing/store.ts";
import { findUnrouted } from "./progress.ts";

/** The tenant's live events are not routed while a backfill holds its lock. */
const deliveriesPerCall = 1000;

interface Backfill extends RoutingOptions {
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
export async function backfill(sql: Sql, { tenantId, eventIds, endpointId, ...options }: Backfill) {
  await lockTenants(sql, [tenantId]);
  const routing = await loadRouting(sql, [tenantId], options);
  const taken = eventIds.slice(0, Math.ceil(deliveriesPerCall / (routing.tables.get(tenantId)?.fanOut() ?? 1)));
  const events = await readRouted(sql, tenantId, taken);
  await clearSetAside(sql, events, endpointId);
  const existing = await findExisting(sql, taken);
  const wants = (deliveryId: string, to: string) => !existing.has(deliveryId) && to === (endpointId ?? to);

  let queued = 0;
  const unshaped: string[] = [];
  for await (const plan of planDeliveries(sql, { ...routing, wants }, events)) {
    await storePlan(sql, plan);
    queued += plan.deliveries.length;
    unshaped.push(...plan.unshaped.map(({ id }) => id));
  }
  return { taken, unshaped, created: queued + unshaped.length };
}

/** Leaves an event that is still in the outbox to the router, which counts on none of its deliveries existing. */
async function readRouted(sql: Sql, tenantId: string, eventIds: string[]): Promise<RoutableEvent[]> {
  const unrouted = await findUnrouted(
    sql,
    eventIds.map((id) => ({ id, tenantId })),
  );
  const ids = eventIds.filter((id) => !unrouted.has(id));
  return readRoutable(sql, ids);
}

/** An event that is replayed to just one of its endpoints stays set aside, which shows that the others still lack it. */
async function clearSetAside(sql: Sql, events: RoutableEvent[], endpointId: string | undefined): Promise<void> {
  const ids = events.filter((event) => !endpointId || event.endpointId === endpointId).map(({ eventId }) => eventId);
  await sql`
    update webhooks.event set set_aside_reason = null where id = any (${ids}::uuid[]) and set_aside_reason is not null`;
}

/** The ids of the events' deliveries. */
async function findExisting(sql: Sql, eventIds: string[]): Promise<Set<string>> {
  const ranges = eventIds.map(deliveryIdRange);
  const rows = await sql<{ id: string }[]>`
    select webhooks.public_id('dlv', id) as id
    from unnest(${ranges.map(({ first }) => first)}::uuid[], ${ranges.map(({ last }) => last)}::uuid[])
      as wanted (first_id, last_id),
      lateral (select id from webhooks.delivery where id between first_id and last_id offset 0) as found`;
  return new Set(rows.map(({ id }) => id));
}
