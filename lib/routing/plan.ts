import type { Sql } from "../db/database.ts";
import { deliveryIdFor } from "../ids.ts";
import { type ExactValue, parseExact } from "../json/exact.ts";
import type { NewDelivery } from "../queue/enqueue.ts";
import { queueKey } from "../queue/order.ts";
import { type Enveloped, envelope } from "./envelope.ts";
import type { Route, RoutingTable } from "./table.ts";

export interface RoutableEvent extends Enveloped {
  tenantId: string;
  orderingKey: string | null;
  endpointId: string | null;
  dataBytes: number;
}

/** Selects a `RoutableEvent` from `event`. The payload stays in the database unless a route needs it. */
export function routableColumns(sql: Sql) {
  return sql`
    webhooks.public_id('evt', event.id) as event_id, event.type as event_type, event.created_at as published_at,
    event.tenant_id, event.ordering_key, webhooks.public_id('ep', event.endpoint_id) as endpoint_id,
    octet_length(event.data) as data_bytes`;
}

export interface Plan {
  deliveries: NewDelivery[];
  setAside: { eventId: string; reason: string }[];
}

interface Candidate {
  event: RoutableEvent;
  routes: Route[];
}

/** Payloads are read, and shaped bodies held, about this many bytes at a time. */
const bytesPerPlan = 8 * 1024 * 1024;

/** Decides which deliveries the events make, in the events' order. Yields several plans when payloads are large. */
export async function* planDeliveries(
  sql: Sql,
  tables: ReadonlyMap<string, RoutingTable>,
  events: readonly RoutableEvent[],
): AsyncGenerator<Plan> {
  const routesByType = new Map<string, Route[]>();
  let candidates: Candidate[] = [];
  let bytes = 0;

  for (const event of events) {
    const key = `${event.tenantId} ${event.endpointId ?? `type ${event.eventType}`}`;
    const routes = routesByType.get(key) ?? tables.get(event.tenantId)?.routesFor(event) ?? [];
    routesByType.set(key, routes);
    candidates.push({ event, routes });
    if (routes.some(readsPayload)) bytes += event.dataBytes * Math.max(routes.filter(makesOwnBody).length, 1);
    if (bytes >= bytesPerPlan) {
      yield await plan(sql, candidates);
      candidates = [];
      bytes = 0;
    }
  }
  yield await plan(sql, candidates);
}

function makesOwnBody(route: Route): boolean {
  return route.shape !== null || route.destination.bodyFormat === "data";
}

function readsPayload(route: Route): boolean {
  return route.filter !== null || makesOwnBody(route);
}

async function plan(sql: Sql, candidates: Candidate[]): Promise<Plan> {
  const needed = candidates.filter(({ routes }) => routes.some(readsPayload)).map(({ event }) => event.eventId);
  const payloads = await readPayloads(sql, needed);
  const result: Plan = { deliveries: [], setAside: [] };
  for (const { event, routes } of candidates) {
    try {
      result.deliveries.push(...deliveriesOf(event, routes, payloads.get(event.eventId) ?? "null"));
    } catch (error) {
      // The error's own message could quote the payload.
      const kind = error instanceof Error ? error.name : "an error";
      result.setAside.push({ eventId: event.eventId, reason: `Its data could not be filtered or shaped (${kind}).` });
    }
  }
  return result;
}

async function readPayloads(sql: Sql, eventIds: string[]): Promise<Map<string, string>> {
  if (eventIds.length === 0) return new Map();
  const rows = await sql<{ id: string; data: string }[]>`
    select webhooks.public_id('evt', id) as id, data from webhooks.event where id = any (${eventIds}::uuid[])`;
  return new Map(rows.map(({ id, data }) => [id, data]));
}

/** An endpoint gets the event once, shaped by the oldest of its subscriptions that match. */
function deliveriesOf(event: RoutableEvent, routes: Route[], data: string): NewDelivery[] {
  let parsed: ExactValue | undefined;
  const payload = () => {
    if (parsed === undefined) parsed = parseExact(data);
    return parsed;
  };

  const byEndpoint = new Map<string, NewDelivery>();
  for (const { destination, filter, shape } of routes) {
    if (byEndpoint.has(destination.id) || (filter && !filter(payload()))) continue;
    const shaped = shape?.(payload());
    const body = destination.bodyFormat === "data" ? (shaped ?? data) : shaped ? envelope(event, shaped) : null;
    byEndpoint.set(destination.id, {
      id: deliveryIdFor(event.eventId, destination.number),
      tenantId: event.tenantId,
      endpointId: destination.id,
      eventId: event.eventId,
      eventType: event.eventType,
      orderingKey: queueKey(destination.ordering, event.orderingKey),
      body,
      bodyBytes: body === null ? event.dataBytes : Buffer.byteLength(body),
    });
  }
  return [...byEndpoint.values()];
}
