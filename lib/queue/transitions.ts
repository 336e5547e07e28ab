import type { Sql } from "../db/database.ts";
import { lockTenants, wakeLanes } from "./locks.ts";
import { type OrderedRow, promoteHeads, queueKeySql } from "./order.ts";

// What an operator can do to deliveries. Each function runs inside a transaction, takes the locks that it needs, passes
// over deliveries in the wrong state, and returns how many it changed. Keep a call to a few thousand.

export interface DeliveryRef {
  id: string;
  tenantId: string;
  endpointId: string;
}

async function lock(sql: Sql, deliveries: readonly DeliveryRef[]): Promise<string[]> {
  await lockTenants(sql, [...new Set(deliveries.map((delivery) => delivery.tenantId))]);
  await wakeLanes(sql, [...new Set(deliveries.map((delivery) => delivery.endpointId))]);
  return deliveries.map((delivery) => delivery.id);
}

/** Unfinished deliveries go next, whatever their endpoint's status, health and order. */
export async function sendNow(sql: Sql, deliveries: readonly DeliveryRef[]): Promise<number> {
  const ids = await lock(sql, deliveries);
  const { count } = await sql`update webhooks.queue set due_at = '-infinity' where delivery_id = any (${ids}::uuid[])`;
  return count;
}

/** A request that is already under way is not called back. If it succeeds, the delivery becomes `delivered`. */
export async function cancel(sql: Sql, deliveries: readonly DeliveryRef[]): Promise<number> {
  const ids = await lock(sql, deliveries);
  const cancelled = await dequeue(sql, ids);
  await sql`
    update webhooks.delivery set status = 'cancelled', finished_at = webhooks.now()
    where id = any (${ids}::uuid[]) and finished_at is null`;
  return cancelled;
}

/** Finished deliveries join the back of the queue with a fresh schedule, unless they lack an endpoint or a body. */
export async function replay(sql: Sql, deliveries: readonly DeliveryRef[]): Promise<number> {
  const ids = await lock(sql, deliveries);
  const queued = await sql<OrderedRow[]>`
    with reopened as (
      update webhooks.delivery set
        status = 'pending',
        finished_at = null,
        -- An attempt that is still under way has a number, but is not counted yet.
        attempt_count = (select coalesce(max(number), 0) from webhooks.delivery_attempt where delivery_id = delivery.id)
      from webhooks.endpoint, webhooks.event
      where delivery.id = any (${ids}::uuid[]) and delivery.finished_at is not null
        and endpoint.id = delivery.endpoint_id and endpoint.deleted_at is null
        and event.id = delivery.event_id and event.erased_at is null
        and not exists (select from webhooks.unshaped_delivery where id = delivery.id)
      returning delivery.id, delivery.tenant_id, delivery.endpoint_id, delivery.attempt_count,
        octet_length(coalesce(delivery.body, event.data)) as body_bytes, ${queueKeySql(sql)} as ordering_key
    )
    insert into webhooks.queue (delivery_id, tenant_id, endpoint_id, attempt_count, body_bytes, ordering_key, due_at)
    select *, case when ordering_key is null then webhooks.now() end from reopened order by id
    returning endpoint_id, ordering_key`;
  await promoteHeads(sql, queued);
  return queued.length;
}

/** Deletes deliveries in any state, with their attempts. */
export async function remove(sql: Sql, deliveries: readonly DeliveryRef[]): Promise<number> {
  const ids = await lock(sql, deliveries);
  await dequeue(sql, ids);
  await sql`delete from webhooks.delivery_attempt where delivery_id = any (${ids}::uuid[])`;
  const { count } = await sql`delete from webhooks.delivery where id = any (${ids}::uuid[])`;
  return count;
}

async function dequeue(sql: Sql, ids: string[]): Promise<number> {
  const removed = await sql<OrderedRow[]>`
    delete from webhooks.queue where delivery_id = any (${ids}::uuid[]) returning endpoint_id, ordering_key`;
  await promoteHeads(sql, removed);
  return removed.length;
}
