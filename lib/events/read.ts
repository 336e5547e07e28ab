import { z } from "zod";
import type { Principal } from "../access/principal.ts";
import { onlyRow, type Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";
import { reachOf, type Scanned, toScannedPage } from "../db/scan.ts";
import { deliveryStatuses } from "../db/schema/history.ts";
import { seesInternal, showsDataTo } from "../event-types/visibility.ts";
import { idPattern, idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { RawJson } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor } from "../paging.ts";
import { notFound } from "../problem.ts";
import { eventFilterSchema, eventMatches, scanEvents } from "./filter.ts";
import { countDeliveriesOf, findUnrouted } from "./progress.ts";

const eventSchema = z
  .object({
    id: z.string(),
    tenantId: z.string(),
    type: z.string(),
    idempotencyKey: z.string().nullable(),
    orderingKey: z.string().nullable(),
    endpointId: z.string().nullable(),
    dataBytes: z.number(),
    routing: z.enum(["waiting", "routed", "set_aside"]).describe("A routed event with no deliveries matched nothing."),
    setAsideReason: z.string().nullable(),
    deliveryCounts: z.record(z.enum(["total", ...deliveryStatuses]), z.number()),
    createdAt: z.iso.datetime(),
    erasedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Event" });

export type EventSummary = z.output<typeof eventSchema>;

type Row = Omit<EventSummary, "routing" | "deliveryCounts" | "createdAt" | "erasedAt"> & {
  createdAt: Date;
  erasedAt: Date | null;
};

const noDeliveries = { pending: 0, retrying: 0, delivered: 0, dead_letter: 0, cancelled: 0 };

async function readEvents(sql: Sql, condition: Fragment): Promise<EventSummary[]> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('evt', id) as id, tenant_id, type, idempotency_key, ordering_key,
      webhooks.public_id('ep', endpoint_id) as endpoint_id, octet_length(data) as data_bytes, set_aside_reason,
      created_at, erased_at
    from webhooks.event where ${condition} order by event.id desc`;
  // In this order, an event that is routed meanwhile is never taken for one that matched nothing.
  const unrouted = await findUnrouted(sql, rows);
  const counts = await countDeliveriesOf(
    sql,
    rows.map((row) => row.id),
  );
  return rows.map((row) => {
    const byStatus = { ...noDeliveries, ...counts.get(row.id) };
    return {
      ...row,
      routing: unrouted.has(row.id) ? "waiting" : row.setAsideReason ? "set_aside" : "routed",
      deliveryCounts: { total: Object.values(byStatus).reduce((sum, count) => sum + count), ...byStatus },
      createdAt: row.createdAt.toISOString(),
      erasedAt: row.erasedAt?.toISOString() ?? null,
    };
  });
}

export const oneEventSchema = z.strictObject({ tenantId: tenantIdSchema.optional(), eventId: idSchema("evt") });

export async function findEvent(
  sql: Sql,
  { tenantId, eventId }: z.output<typeof oneEventSchema>,
  principal: Principal,
) {
  const condition = allOf(sql, [
    sql`id = ${eventId}::uuid`,
    eventMatches(sql, { tenantId, onlyPublic: !seesInternal(principal) }),
  ]);
  const [event] = await readEvents(sql, condition);
  if (!event) throw notFound("event");
  return event;
}

export const listEvents = operation({
  name: "event.list",
  summary: "List events, without their data",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional(), ...eventFilterSchema.shape, ...pageFields }),
  output: pageSchema(eventSchema),
  async run({ db: { sql }, principal }, { limit, cursor, ...filter }) {
    const onlyPublic = !seesInternal(principal);
    const beforeId = readCursor(cursor, idPattern("evt"));
    const bounds = { reach: reachOf(cursor), limit: limit + 1 };
    const scanned = await sql<(Scanned & { id: string })[]>`
      select webhooks.public_id('evt', id) as id, is_match, is_edge
      from (${scanEvents(sql, { ...filter, onlyPublic, beforeId }, bounds)}) as event order by event.id desc`;
    const { data, nextCursor } = toScannedPage(scanned, limit, ({ id }) => id);
    return { data: await readEvents(sql, sql`id = any (${data.map(({ id }) => id)}::uuid[])`), nextCursor };
  },
});

export const getEvent = operation({
  name: "event.get",
  summary: "Get an event, with its data exactly as published",
  permission: "webhooks.view",
  input: oneEventSchema,
  output: eventSchema.extend({
    data: rawJsonSchema,
    dataHidden: z.boolean().describe("The caller may not see the data, and gets null in its place."),
  }),
  async run({ db: { sql }, principal }, input) {
    const event = await findEvent(sql, input, principal);
    const { data } = onlyRow(
      await sql<{ data: string | null }[]>`
        select case when ${showsDataTo(sql, principal)} then data end as data
        from webhooks.event where id = ${event.id}::uuid`,
    );
    return { ...event, data: new RawJson(data ?? "null"), dataHidden: data === null };
  },
});
