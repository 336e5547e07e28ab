import type { z } from "zod";
import type { Principal } from "../../lib/access/principal.ts";
import { listAttempts, listDeliveryAttempts } from "../../lib/attempts/list.ts";
import { listAuditEntries } from "../../lib/audit/list.ts";
import { bulkDeliveries, replayEvents } from "../../lib/bulk/start.ts";
import { getDelivery, listDeliveries } from "../../lib/deliveries/read.ts";
import { listEndpoints } from "../../lib/endpoints/read.ts";
import { listEventTypes } from "../../lib/event-types/read.ts";
import { getEvent, listEvents } from "../../lib/events/read.ts";
import type { Operation } from "../../lib/operation.ts";
import type { Runtime } from "../../lib/runtime.ts";
import { search } from "../../lib/search/search.ts";
import { getAttention } from "../../lib/stats/attention.ts";
import { getEndpointStats, getStats } from "../../lib/stats/read.ts";
import { getStatus } from "../../lib/stats/status.ts";
import { listSubscriptions } from "../../lib/subscriptions/read.ts";
import { listTenants } from "../../lib/tenants/read.ts";
import { admin } from "../senders/hookwell.ts";
import { largeTenant, rareType, smallTenant } from "./history.ts";

type Read = (runtime: Runtime, principal: Principal) => Promise<unknown>;

export const readers: Principal[] = [
  admin,
  { role: "manage", tenantId: largeTenant, actor: "large tenant" },
  { role: "manage", tenantId: smallTenant, actor: "small tenant" },
];

function read<Input extends z.ZodObject>(operation: Operation<Input>, input: z.input<Input>): Read {
  return (runtime, principal) => operation.call(runtime, principal, input);
}

/** By name, what the console, the portal and the API ask of a history. Where a read needs an id, it is an old one. */
export async function readsFor(runtime: Runtime, reader: Principal): Promise<Record<string, Read>> {
  const tenantId = reader.tenantId ?? largeTenant;
  const [old] = await runtime.db.sql<{ deliveryId: string; eventId: string; endpointId: string }[]>`
    select webhooks.public_id('dlv', id) as delivery_id, webhooks.public_id('evt', event_id) as event_id,
      webhooks.public_id('ep', endpoint_id) as endpoint_id
    from (select * from webhooks.delivery order by id limit 1000) as oldest
    where tenant_id = ${tenantId} order by count(*) over (partition by endpoint_id), id limit 1`;
  if (!old) throw new Error(`The history is too short to hold a delivery of ${tenantId}.`);
  const { deliveryId, eventId, endpointId } = old;
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
  const oneDay = { since: daysAgo(20), until: daysAgo(19) };

  return {
    "Home, status": read(getStatus, {}),
    "Home, attention": read(getAttention, {}),
    "Home, an hour": read(getStats, { range: "1h" }),
    "Home, a day": read(getStats, { range: "24h" }),
    "Home, 30 days": read(getStats, { range: "30d" }),
    "an endpoint's statistics": read(getEndpointStats, { tenantId, endpointId }),
    deliveries: read(listDeliveries, {}),
    "deliveries, pending": read(listDeliveries, { status: "pending" }),
    "deliveries, retrying": read(listDeliveries, { status: "retrying" }),
    "deliveries, delivered": read(listDeliveries, { status: "delivered" }),
    "deliveries, dead": read(listDeliveries, { status: "dead_letter" }),
    "deliveries of an endpoint": read(listDeliveries, { endpointId }),
    "deliveries of an endpoint, dead": read(listDeliveries, { endpointId, status: "dead_letter" }),
    "deliveries of an event": read(listDeliveries, { eventId }),
    "deliveries of a rare type": read(listDeliveries, { eventType: rareType }),
    "deliveries with a rare error": read(listDeliveries, { errorCode: "interrupted" }),
    "deliveries of a day": read(listDeliveries, oneDay),
    "a delivery": read(getDelivery, { deliveryId }),
    "a delivery's attempts": read(listDeliveryAttempts, { deliveryId }),
    events: read(listEvents, {}),
    "events of a rare type": read(listEvents, { type: rareType }),
    "events, set aside": read(listEvents, { setAside: true }),
    "events by idempotency key": read(listEvents, { idempotencyKey: "key-2" }),
    "events by ordering key": read(listEvents, { orderingKey: "order-0" }),
    "events of a day": read(listEvents, oneDay),
    "an event": read(getEvent, { eventId }),
    attempts: read(listAttempts, {}),
    "attempts, failed": read(listAttempts, { outcome: "failed" }),
    "attempts with a rare error": read(listAttempts, { errorCode: "interrupted" }),
    "attempts of an endpoint": read(listAttempts, { endpointId }),
    "attempts of an event": read(listAttempts, { eventId }),
    "attempts of dead letters": read(listAttempts, { status: "dead_letter" }),
    "attempts of a rare type": read(listAttempts, { eventType: rareType }),
    "search by id": read(search, { q: deliveryId }),
    "search by text": read(search, { q: "order" }),
    "event types": read(listEventTypes, {}),
    endpoints: read(listEndpoints, {}),
    subscriptions: read(listSubscriptions, {}),
    "audit log, by action": read(listAuditEntries, { action: "secret.reveal" }),
    "count of all to replay": read(bulkDeliveries, { action: "replay", filter: {}, dryRun: true }),
    "count of dead letters": read(bulkDeliveries, {
      action: "replay",
      filter: { status: "dead_letter" },
      dryRun: true,
    }),
    "count of events to replay": read(replayEvents, { tenantId, since: daysAgo(40), dryRun: true }),
    ...(reader.tenantId === null && { tenants: read(listTenants, {}) }),
  };
}
