import type { Sql } from "../db/database.ts";
import { bulkOperation } from "../db/schema/bulk.ts";
import type { Context } from "../operation.ts";
import type { DeliveryRef } from "../queue/transitions.ts";
import { loadRouting, planDeliveries, type RoutingOptions, readRoutable } from "../routing/plan.ts";

// Only a worker has the hooks. Any other process leaves a delivery unshaped, and has a worker replay it.

/** Those of the deliveries whose hook has not succeeded, and that could still be sent. */
export async function findUnshaped(sql: Sql, deliveries: readonly DeliveryRef[]) {
  return await sql<(DeliveryRef & { eventId: string })[]>`
    select webhooks.public_id('dlv', delivery.id) as id, delivery.tenant_id,
      webhooks.public_id('ep', delivery.endpoint_id) as endpoint_id, webhooks.public_id('evt', event_id) as event_id
    from webhooks.unshaped_delivery
    join webhooks.delivery using (id)
    join webhooks.event on event.id = delivery.event_id and event.erased_at is null
    join webhooks.endpoint on endpoint.id = delivery.endpoint_id and endpoint.deleted_at is null
    where delivery.id = any (${deliveries.map(({ id }) => id)}::uuid[]) order by delivery.id`;
}

export async function askWorkerToReplay({ db, principal }: Context, tenantId: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await db
    .insert(bulkOperation)
    .values({ tenantId, action: "replay", filter: { ids }, total: ids.length, actor: principal.actor });
}

/**
 * Makes the bodies of unshaped deliveries anew, by today's subscriptions and hooks, so that they can be replayed. The
 * caller holds their tenants' locks, or a body could be written after its event was erased.
 */
export async function reshape(sql: Sql, deliveries: readonly DeliveryRef[], options: RoutingOptions): Promise<void> {
  const unshaped = await findUnshaped(sql, deliveries);
  if (unshaped.length === 0) return;
  const wanted = new Set(unshaped.map(({ id }) => id));
  await sql`
    update webhooks.unshaped_delivery set reason = 'It was not replayed: its event no longer passes routing to this endpoint.'
    where id = any (${[...wanted]}::uuid[])`;

  const routing = await loadRouting(sql, [...new Set(unshaped.map(({ tenantId }) => tenantId))], options);
  const events = await readRoutable(
    sql,
    unshaped.map(({ eventId }) => eventId),
  );
  for await (const plan of planDeliveries(sql, { ...routing, wants: (id) => wanted.has(id) }, events)) {
    for (const { id, body, eventVersion = null } of plan.deliveries) {
      await sql`
        with shaped as (delete from webhooks.unshaped_delivery where id = ${id}::uuid returning id)
        update webhooks.delivery set body = ${body}, event_version = ${eventVersion} where id = (select id from shaped)`;
    }
    for (const { id, reason } of plan.unshaped) {
      await sql`update webhooks.unshaped_delivery set reason = ${reason} where id = ${id}::uuid`;
    }
  }
}
