import { raiseAlerts } from "../alerts/alerts.ts";
import type { Sql } from "../db/database.ts";
import { enqueue } from "../queue/enqueue.ts";
import { wakeLanes } from "../queue/locks.ts";
import { countDeadLetter, type EndpointTally } from "../stats/counters.ts";
import { addTally } from "../stats/tally.ts";
import type { Plan } from "./plan.ts";

/** The caller holds the tenants' locks, and has made sure that none of the deliveries exists. */
export async function storePlan(sql: Sql, { deliveries, unshaped, setAside }: Plan): Promise<void> {
  if (setAside.length > 0) await storeSetAside(sql, setAside);
  if (unshaped.length > 0) await storeUnshaped(sql, unshaped);
  await enqueue(sql, deliveries);
}

async function storeSetAside(sql: Sql, events: Plan["setAside"]): Promise<void> {
  const ids = events.map(({ eventId }) => eventId);
  await sql`
    update webhooks.event
    set set_aside_reason = (${events.map(({ reason }) => reason)}::text[])[array_position(${ids}::uuid[], id)]
    where id = any (${ids}::uuid[])`;
}

/** The body is empty and not null, which would stand for the event's plain envelope. */
async function storeUnshaped(sql: Sql, deliveries: Plan["unshaped"]): Promise<void> {
  const column = (name: "id" | "tenantId" | "endpointId" | "eventId" | "eventType" | "reason") =>
    deliveries.map((delivery) => delivery[name]);
  await sql`
    with added as (
      select * from unnest(
        ${column("id")}::uuid[], ${column("tenantId")}::text[], ${column("endpointId")}::uuid[],
        ${column("eventId")}::uuid[], ${column("eventType")}::text[], ${column("reason")}::text[]
      ) as added (id, tenant_id, endpoint_id, event_id, event_type, reason)
    ), history as (
      insert into webhooks.delivery (id, tenant_id, endpoint_id, event_id, event_type, body, status, finished_at)
      select id, tenant_id, endpoint_id, event_id, event_type, '', 'dead_letter', webhooks.now() from added
    )
    insert into webhooks.unshaped_delivery (id, reason) select id, reason from added`;
  await addTally(sql, deliveries.map(tallyOfDeadLetter));
  await wakeLanes(sql, column("endpointId"));
  await raiseAlerts(
    sql,
    deliveries.map(({ tenantId, endpointId }) => ({ tenantId, endpointId, type: "webhooks.delivery.dead_letter" })),
  );
}

function tallyOfDeadLetter({ tenantId, endpointId }: Plan["unshaped"][number]): EndpointTally {
  const counters = {};
  countDeadLetter(counters);
  return { tenantId, endpointId, counters };
}
