import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { deliveryStatuses } from "../db/schema/history.ts";
import { errorCodes, explainFailure } from "../egress/failures.ts";
import { idPattern, idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor, toPage } from "../paging.ts";
import { notFound } from "../problem.ts";
import { envelope } from "../routing/envelope.ts";
import { nextAttemptAt, readCircumstances } from "./circumstances.ts";
import { deliveryFilterSchema, findDeliveries } from "./filter.ts";
import { nextSchema, whatHappensNext } from "./next.ts";

export const deliverySchema = z
  .object({
    id: z.string(),
    tenantId: z.string(),
    eventId: z.string(),
    eventType: z.string(),
    endpointId: z.string(),
    endpointName: z.string().nullable(),
    endpointUrl: z.string(),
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

type Row = Omit<Delivery, "lastError" | "nextAttemptAt" | "createdAt" | "finishedAt"> & {
  nextAttemptAt: Date | null;
  createdAt: Date;
  finishedAt: Date | null;
};

async function readDeliveries(sql: Sql, ids: string[]): Promise<Delivery[]> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('dlv', delivery.id) as id, delivery.tenant_id,
      webhooks.public_id('evt', event_id) as event_id, event_type, webhooks.public_id('ep', endpoint_id) as endpoint_id,
      endpoint.name as endpoint_name, endpoint.url as endpoint_url, delivery.status, attempt_count, last_http_status,
      last_error_code, delivery.created_at, finished_at,
      case when finished_at is null
        then (select ${nextAttemptAt(sql)} from webhooks.queue where delivery_id = delivery.id) end as next_attempt_at
    from webhooks.delivery join webhooks.endpoint on endpoint.id = delivery.endpoint_id
    where delivery.id = any (${ids}::uuid[]) order by delivery.id desc`;
  return rows.map((row) => ({
    ...row,
    lastError: row.lastErrorCode && explainFailure(row.lastErrorCode, row.lastHttpStatus),
    nextAttemptAt: row.nextAttemptAt?.toISOString() ?? null,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  }));
}

export const oneDeliverySchema = z.strictObject({ tenantId: tenantIdSchema.optional(), deliveryId: idSchema("dlv") });

export async function findDelivery(sql: Sql, { tenantId, deliveryId }: z.output<typeof oneDeliverySchema>) {
  const [delivery] = await readDeliveries(sql, [deliveryId]);
  if (!delivery || (tenantId && delivery.tenantId !== tenantId)) throw notFound("delivery");
  return delivery;
}

export const listDeliveries = operation({
  name: "delivery.list",
  summary: "List deliveries",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional(), ...deliveryFilterSchema.shape, ...pageFields }),
  output: pageSchema(deliverySchema),
  async run({ db: { sql } }, { limit, cursor, ...filter }) {
    const beforeId = readCursor(cursor, idPattern("dlv"));
    const ids = (await findDeliveries(sql, { ...filter, beforeId }, { limit: limit + 1 })).map(({ id }) => id);
    const { data, nextCursor } = toPage(ids, limit, (id) => id);
    return { data: await readDeliveries(sql, data), nextCursor };
  },
});

export const getDelivery = operation({
  name: "delivery.get",
  summary: "Get a delivery, with its exact body and what happens next",
  permission: "webhooks.view",
  input: oneDeliverySchema,
  output: deliverySchema.extend({
    body: z.string().nullable().describe("The bytes that every attempt sends. Null once the event was erased."),
    next: nextSchema.nullable().describe("Null when the delivery is finished."),
  }),
  async run({ db: { sql } }, input) {
    const delivery = await findDelivery(sql, input);
    const [body, circumstances] = await Promise.all([readBody(sql, delivery), readCircumstances(sql, delivery.id)]);
    return { ...delivery, body, next: circumstances ? whatHappensNext(circumstances) : null };
  },
});

async function readBody(sql: Sql, delivery: Delivery): Promise<string | null> {
  const [stored] = await sql<{ text: string; isWhole: boolean; publishedAt: Date }[]>`
    select coalesce(body, data) as text, body is not null as is_whole, event.created_at as published_at
    from webhooks.delivery join webhooks.event on event.id = delivery.event_id
    where delivery.id = ${delivery.id}::uuid and erased_at is null`;
  if (!stored) return null;
  return stored.isWhole ? stored.text : envelope({ ...delivery, publishedAt: stored.publishedAt }, stored.text);
}
