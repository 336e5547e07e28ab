import type { Sql } from "../db/database.ts";
import { loadCatalogue } from "../event-types/cache.ts";
import type { Catalogue } from "../event-types/catalogue.ts";
import type { Hooks } from "../hooks/hooks.ts";
import { deliveryIdFor } from "../ids.ts";
import { isProblem } from "../problem.ts";
import type { NewDelivery } from "../queue/enqueue.ts";
import { queueKey } from "../queue/order.ts";
import { type Course, courseOf } from "./course.ts";
import { type Enveloped, envelope } from "./envelope.ts";
import { Payload, passThrough } from "./rules.ts";
import { type Destination, loadRoutingTables, type RoutingTable } from "./table.ts";

export interface RoutableEvent extends Enveloped {
  tenantId: string;
  orderingKey: string | null;
  endpointId: string | null;
  /** A bare UUID, as the catalogue has it. */
  sourceId: string | null;
  dataBytes: number;
}

/** Selects a `RoutableEvent` from `event`. The payload stays in the database unless a route needs it. */
export function routableColumns(sql: Sql) {
  return sql`
    webhooks.public_id('evt', event.id) as event_id, event.type as event_type, event.created_at as published_at,
    event.tenant_id, event.ordering_key, webhooks.public_id('ep', event.endpoint_id) as endpoint_id, event.source_id,
    octet_length(event.data) as data_bytes`;
}

/** Oldest first, less those that were erased. */
export async function readRoutable(sql: Sql, eventIds: string[]): Promise<RoutableEvent[]> {
  return await sql<RoutableEvent[]>`
    select ${routableColumns(sql)} from webhooks.event
    where id = any (${eventIds}::uuid[]) and erased_at is null order by id`;
}

export interface RoutingOptions {
  isStrict: boolean;
  /** Left out in a process that is not a worker, where a hooked type's deliveries stay unshaped. */
  hooks?: Hooks;
}

export interface Routing extends RoutingOptions {
  tables: ReadonlyMap<string, RoutingTable>;
  catalogue: Catalogue;
  /** A test's data is not the application's, so it meets no schema and no hook. */
  isTest?: boolean;
  /** Leaves out the other deliveries, before any hook runs for them. */
  wants?(deliveryId: string, endpointId: string): boolean;
  /** Asked just before each event's turn. One that it refuses is left out of the plan. */
  admits?(event: RoutableEvent, isHooked: boolean): boolean;
}

export async function loadRouting(sql: Sql, tenantIds: string[], options: RoutingOptions): Promise<Routing> {
  return { ...options, tables: await loadRoutingTables(sql, tenantIds), catalogue: await loadCatalogue(sql) };
}

export interface Plan {
  deliveries: NewDelivery[];
  /** Deliveries that must not be sent, because their hook failed. */
  unshaped: (NewDelivery & { reason: string })[];
  setAside: { eventId: string; reason: string }[];
}

interface Candidate {
  event: RoutableEvent;
  course: Course;
}

/** Payloads are read, and shaped bodies held, about this many bytes at a time. */
const bytesPerPlan = 8 * 1024 * 1024;

/** The database ends a worker's transaction that stays idle for long, as one with slow hooks or schemas would. */
const keepAliveMs = 500;

/** Decides which deliveries the events make, in the events' order. Yields several plans when payloads are large. */
export async function* planDeliveries(
  sql: Sql,
  routing: Routing,
  events: readonly RoutableEvent[],
): AsyncGenerator<Plan> {
  const courses = new Map<string, Course>();
  let candidates: Candidate[] = [];
  let bytes = 0;

  for (const event of events) {
    const key = `${event.tenantId} ${event.eventType} ${event.endpointId ?? event.sourceId}`;
    const course = courses.get(key) ?? courseOf(routing, event);
    courses.set(key, course);
    candidates.push({ event, course });
    bytes += event.dataBytes * course.payloadCopies;
    if (bytes >= bytesPerPlan) {
      yield await plan(sql, routing, candidates);
      candidates = [];
      bytes = 0;
    }
  }
  yield await plan(sql, routing, candidates);
}

async function plan(sql: Sql, routing: Routing, candidates: Candidate[]): Promise<Plan> {
  const needed = candidates.filter(({ course }) => course.payloadCopies > 0).map(({ event }) => event.eventId);
  const payloads = await readPayloads(sql, needed);
  const result: Plan = { deliveries: [], unshaped: [], setAside: [] };
  const keepAlive = keepingAlive(sql);

  for (const candidate of candidates) {
    const { event, course } = candidate;
    if (routing.admits?.(event, course.isHooked) === false) continue;
    const payload = payloads.get(event.eventId) ?? unread;
    if (course.payloadCopies > 0) await keepAlive();
    const matches = match(routing, candidate, payload);
    if (typeof matches === "string") {
      result.setAside.push({ eventId: event.eventId, reason: matches });
      continue;
    }
    for (const [destination, passed] of matches) {
      if (!course.isHooked) {
        result.deliveries.push(toDelivery(candidate, destination, passed.text, passed !== payload));
        continue;
      }
      await keepAlive();
      const { eventId: id, eventType: type, tenantId } = event;
      const hooked = await routing.hooks?.run({ id, type, tenantId, endpointId: destination.id, data: passed.text });
      if (hooked && hooked.failure === undefined) {
        result.deliveries.push(toDelivery(candidate, destination, hooked.text, true));
      } else {
        const reason = `The code hook for ${type} ${hooked?.failure ?? "has yet to run"}, so nothing was sent.`;
        result.unshaped.push({ ...toDelivery(candidate, destination, "null", true), reason });
      }
    }
  }
  return result;
}

const unread = new Payload("null");

async function readPayloads(sql: Sql, eventIds: string[]): Promise<Map<string, Payload>> {
  if (eventIds.length === 0) return new Map();
  const rows = await sql<{ id: string; data: string }[]>`
    select webhooks.public_id('evt', id) as id, data from webhooks.event where id = any (${eventIds}::uuid[])`;
  return new Map(rows.map(({ id, data }) => [id, new Payload(data)]));
}

function keepingAlive(sql: Sql): () => Promise<void> {
  let lastAt = performance.now();
  return async () => {
    if (performance.now() - lastAt < keepAliveMs) return;
    await sql`select`;
    lastAt = performance.now();
  };
}

/**
 * What each endpoint gets, or why the event is set aside. An endpoint gets the event once, shaped by the oldest of its
 * subscriptions that match.
 */
function match({ wants }: Routing, { event, course }: Candidate, payload: Payload): Map<Destination, Payload> | string {
  try {
    const fault = course.validate?.(payload.text);
    if (fault) return `${fault.path}: ${fault.message}`;
    const matches = new Map<Destination, Payload>();
    for (const route of course.routes) {
      const { destination } = route;
      if (matches.has(destination)) continue;
      if (wants && !wants(deliveryIdFor(event.eventId, destination.number), destination.id)) continue;
      const passed = passThrough(route, payload, course.source);
      if (passed) matches.set(destination, passed);
    }
    return matches;
  } catch (error) {
    if (isProblem(error)) return error.message;
    // Any other error's message could quote the payload.
    return `Its data could not be filtered or shaped (${error instanceof Error ? error.name : "an error"}).`;
  }
}

function toDelivery(
  { event, course }: Candidate,
  destination: Destination,
  data: string,
  isShaped: boolean,
): NewDelivery {
  const eventVersion = course.version;
  const body = destination.bodyFormat === "data" ? data : isShaped ? envelope({ ...event, eventVersion }, data) : null;
  return {
    id: deliveryIdFor(event.eventId, destination.number),
    tenantId: event.tenantId,
    endpointId: destination.id,
    eventId: event.eventId,
    eventType: event.eventType,
    eventVersion,
    orderingKey: queueKey(destination.ordering, event.orderingKey),
    body,
    bodyBytes: body === null ? event.dataBytes : Buffer.byteLength(body),
  };
}
