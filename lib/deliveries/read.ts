import { z } from "zod";
import type { Principal } from "../access/principal.ts";
import type { Sql } from "../db/database.ts";
import { reachOf, toScannedPage } from "../db/scan.ts";
import { deliveryStatuses } from "../db/schema/history.ts";
import { errorCodes, explainFailure } from "../egress/failures.ts";
import { isOfPublicEvent, seesInternal, showsBodyTo } from "../event-types/visibility.ts";
import { idPattern, idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor } from "../paging.ts";
import { notFound } from "../problem.ts";
import { envelope } from "../routing/envelope.ts";
import { nextAttemptAt, readCircumstances } from "./circumstances.ts";
import { deliveryFilterSchema, scanDeliveries } from "./filter.ts";
import { nextSchema, whatHappensNext } from "./next.ts";

export const deliverySchema = z
  .object({
    id: z.string(),
    tenantId: z.string(),
    eventId: z.string(),
    eventType: z.string(),
    endpointId: z.string(),
    endpointName: z.string().nullable(),
    endpointUrl: z.string().nullable().describe("Null for a pull endpoint."),
    status: z.enum(deliveryStatuses),
    attemptCount: z.number(),
    lastHttpStatus: z.number().nullable(),
    lastErrorCode: z.enum(errorCodes).nullable(),
    lastError: z.string().nullable().describe("The last failure in plain words."),
    nextAttemptAt: z.iso
      .datetime()
      .nullable()
      .describe("The earliest time. Null when finished, or behind an earlier delivery."),
    createdAt: z.iso.datetime(),
    finishedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Delivery" });

export type Delivery = z.output<typeof deliverySchema>;

type Row = Omit<Delivery, "nextAttemptAt" | "createdAt" | "finishedAt"> & {
  nextAttemptAt: Date | null;
  createdAt: Date;
  finishedAt: Date | null;
};

async function readDeliveries(sql: Sql, ids: string[], onlyPublic = false): Promise<Delivery[]> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('dlv', delivery.id) as id, delivery.tenant_id,
      webhooks.public_id('evt', event_id) as event_id, event_type, webhooks.public_id('ep', endpoint_id) as endpoint_id,
      endpoint.name as endpoint_name, endpoint.url as endpoint_url, delivery.status, attempt_count, last_http_status,
      last_error_code, delivery.created_at, finished_at,
      (select reason from webhooks.unshaped_delivery where id = delivery.id) as last_error,
      case when finished_at is null
        then (select ${nextAttemptAt(sql)} from webhooks.queue where delivery_id = delivery.id) end as next_attempt_at
    from webhooks.delivery join webhooks.endpoint on endpoint.id = delivery.endpoint_id
    where delivery.id = any (${ids}::uuid[]) and ${onlyPublic ? isOfPublicEvent(sql) : sql`true`}
    order by delivery.id desc`;
  return rows.map((row) => ({
    ...row,
    lastError: row.lastError ?? (row.lastErrorCode && explainFailure(row.lastErrorCode, row.lastHttpStatus)),
    nextAttemptAt: row.nextAttemptAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  }));
}

export const oneDeliverySchema = z.strictObject({ tenantId: tenantIdSchema.optional(), deliveryId: idSchema("dlv") });

export async function findDelivery(
  sql: Sql,
  { tenantId, deliveryId }: z.output<typeof oneDeliverySchema>,
  principal?: Principal,
) {
  const [delivery] = await readDeliveries(sql, [deliveryId], principal && !seesInternal(principal));
  if (!delivery || (tenantId && delivery.tenantId !== tenantId)) throw notFound("delivery");
  return delivery;
}

export const listDeliveries = operation({
  name: "delivery.list",
  summary: "List deliveries",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional(), ...deliveryFilterSchema.shape, ...pageFields }),
  output: pageSchema(deliverySchema),
  async run({ db: { sql }, principal }, { limit, cursor, ...filter }) {
    const onlyPublic = !seesInternal(principal);
    const beforeId = readCursor(cursor, idPattern("dlv"));
    const bounds = { reach: reachOf(cursor), limit: limit + 1 };
    const scanned = await scanDeliveries(sql, { ...filter, onlyPublic, beforeId }, bounds);
    const { data, nextCursor } = toScannedPage(scanned, limit, ({ id }) => id);
    return {
      data: await readDeliveries(
        sql,
        data.map(({ id }) => id),
      ),
      nextCursor,
    };
  },
});

export const getDelivery = operation({
  name: "delivery.get",
  summary: "Get a delivery, with its exact body and what happens next",
  permission: "webhooks.view",
  input: oneDeliverySchema,
  output: deliverySchema.extend({
    body: z
      .string()
      .nullable()
      .describe("The bytes that every attempt sends. Null if it was erased, its code hook failed, or it is hidden."),
    bodyHidden: z.boolean().describe("It holds personal data, which the view role may not see."),
    next: nextSchema.nullable().describe("Null when the delivery is finished."),
  }),
  async run({ db: { sql }, principal }, input) {
    const delivery = await findDelivery(sql, input, principal);
    const [body, circumstances] = await Promise.all([
      readBody(sql, delivery, principal),
      readCircumstances(sql, delivery.id),
    ]);
    return { ...delivery, ...body, next: circumstances ? whatHappensNext(circumstances) : null };
  },
});

interface StoredBody {
  text: string;
  isWhole: boolean;
  isShown: boolean;
  publishedAt: Date;
  eventVersion: string | null;
}

async function readBody(sql: Sql, delivery: Delivery, principal: Principal) {
  const [stored] = await sql<StoredBody[]>`
    select coalesce(body, data) as text, body is not null as is_whole, ${showsBodyTo(sql, principal)} as is_shown,
      event.created_at as published_at, event_version
    from webhooks.delivery join webhooks.event on event.id = delivery.event_id
    where delivery.id = ${delivery.id}::uuid and erased_at is null`;
  if (!stored?.text) return { body: null, bodyHidden: false };
  if (!stored.isShown) return { body: null, bodyHidden: true };
  return { body: stored.isWhole ? stored.text : envelope({ ...delivery, ...stored }, stored.text), bodyHidden: false };
}
