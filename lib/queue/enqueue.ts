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
  const column = <Name extends keyof NewDelivery>(name: Name) => deliveries.map((delivery) => delivery[name] ?? null);

  // The lanes are locked last, since their workers cannot record or claim from then until the commit.
  await Promise.all([
    sql`
      with added as (
        select * from unnest(
          ${column("id")}::uuid[], ${column("tenantId")}::text[], ${column("endpointId")}::uuid[],
          ${column("eventId")}::uuid[], ${column("eventType")}::text[], ${column("orderingKey")}::text[],
          ${column("body")}::text[], ${column("bodyBytes")}::int[], ${column("eventVersion")}::text[]
        ) as added (id, tenant_id, endpoint_id, event_id, event_type, ordering_key, body, body_bytes, event_version)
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
