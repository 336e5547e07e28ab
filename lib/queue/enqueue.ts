import { columnsOf } from "../db/columns.ts";
import type { Sql } from "../db/database.ts";
import { wakeLanes } from "./locks.ts";
import { promoteHeads } from "./order.ts";

export interface NewDelivery {
  id: string;
  tenantId: string;
  endpointId: string;
  eventId: string;
  eventType: string;
  eventVersion?: string | null;
  /** From `queueKey`. */
  orderingKey: string | null;
  /** Null for the event's plain envelope. */
  body: string | null;
  bodyBytes: number;
}

/**
 * Adds deliveries, in the given order, behind those that are waiting. The caller holds their tenants' locks, and has
 * made sure that none of them exists. A test delivery goes at once, whatever the endpoint's state.
 */
export async function enqueue(sql: Sql, deliveries: NewDelivery[], { isTest = false } = {}): Promise<void> {
  if (deliveries.length === 0) return;
  const column = columnsOf(sql, deliveries);
  const keys = deliveries.map(({ orderingKey }) => orderingKey);

  // The lanes are locked last, since their workers cannot record or claim from then until the commit.
  await Promise.all([
    sql`
      with added as (
        select right(${column(({ id }) => id)}, 32)::uuid as id,
          ${column(({ tenantId }) => tenantId)} as tenant_id,
          right(${column(({ endpointId }) => endpointId)}, 32)::uuid as endpoint_id,
          right(${column(({ eventId }) => eventId)}, 32)::uuid as event_id,
          ${column(({ eventType }) => eventType)} as event_type,
          ${column(({ eventVersion }) => eventVersion)} as event_version,
          ${column(({ bodyBytes }) => bodyBytes)}::int as body_bytes,
          unnest(${keys}::text[]) as ordering_key,
          ${column(({ body }) => body)} as body
      ), history as (
        insert into webhooks.delivery (id, tenant_id, endpoint_id, event_id, event_type, event_version, body)
        select id, tenant_id, endpoint_id, event_id, event_type, event_version, body from added
      )
      insert into webhooks.queue (delivery_id, tenant_id, endpoint_id, ordering_key, body_bytes, is_test, due_at)
      select id, tenant_id, endpoint_id, ordering_key, body_bytes, ${isTest}::boolean,
        case when ${isTest}::boolean then '-infinity' when ordering_key is null then webhooks.now() end
      from added`.execute(),
    wakeLanes(sql, [...new Set(deliveries.map((delivery) => delivery.endpointId))]),
    promoteHeads(sql, deliveries),
  ]);
}
