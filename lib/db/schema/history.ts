import { sql } from "drizzle-orm";
import { index, integer, primaryKey, smallint, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { ErrorCode } from "../../egress/failures.ts";
import type { AttemptTrigger } from "../../policy/retry.ts";
import { createdAt, id, identifier, instant, webhooks } from "./columns.ts";

// These tables have no foreign keys: each would take a lock inside the application's transaction, or on every delivery.

export const event = webhooks.table(
  "event",
  {
    id: id("evt").primaryKey(),
    createdAt: createdAt(),
    tenantId: identifier().notNull(),
    type: identifier().notNull(),
    idempotencyKey: identifier(),
    orderingKey: identifier(),
    /** Set when the event is for this endpoint alone. */
    endpointId: id("ep"),
    /** Set when a watched table, a broker or an inbound URL made the event. */
    sourceId: id("src"),
    /** The publisher's W3C trace context. */
    traceparent: text(),
    /** Why routing could not handle the event. */
    setAsideReason: text(),
    erasedAt: instant(),
    /** JSON, byte for byte as published. */
    data: text().notNull(),
  },
  (table) => [
    index("event_by_tenant").on(table.tenantId, table.id),
    uniqueIndex("event_idempotency_key")
      .on(table.idempotencyKey, table.tenantId)
      .where(sql`idempotency_key is not null`),
    index("event_set_aside").on(table.id).where(sql`set_aside_reason is not null`),
    index("event_by_ordering_key").on(table.orderingKey, table.tenantId, table.id).where(sql`ordering_key is not null`),
  ],
);

export const deliveryStatuses = ["pending", "retrying", "delivered", "dead_letter", "cancelled"] as const;

export const delivery = webhooks.table(
  "delivery",
  {
    id: id("dlv").primaryKey(),
    eventId: id("evt").notNull(),
    endpointId: id("ep").notNull(),
    createdAt: createdAt(),
    finishedAt: instant(),
    attemptCount: integer().notNull().default(0),
    lastHttpStatus: smallint(),
    tenantId: identifier().notNull(),
    eventType: identifier().notNull(),
    /** The catalogue's version of the type at routing, as JSON. */
    eventVersion: text(),
    status: text({ enum: deliveryStatuses }).notNull().default("pending"),
    /**
     * The status, unless it is `pending` or `delivered`. Lists use its index; with `status` itself in an index, every
     * delivery that simply succeeds would rewrite all of its index entries.
     */
    trouble: identifier().generatedAlwaysAs(sql`nullif(nullif(status, 'pending'), 'delivered')`),
    lastErrorCode: text().$type<ErrorCode>(),
    /** The whole body, when it is anything but the event's plain envelope. */
    body: text(),
  },
  (table) => [
    index("delivery_by_tenant").on(table.tenantId, table.id),
    index("delivery_by_endpoint").on(table.endpointId, table.id),
    index("delivery_in_trouble").on(table.trouble, table.id).where(sql`trouble is not null`),
    index("delivery_in_trouble_by_tenant").on(table.trouble, table.tenantId, table.id).where(sql`trouble is not null`),
  ],
);

/** Inserted before the request goes out, with no outcome. The primary key is the claim. */
export const deliveryAttempt = webhooks.table(
  "delivery_attempt",
  {
    deliveryId: id("dlv").notNull(),
    endpointId: id("ep").notNull(),
    startedAt: createdAt(),
    number: integer().notNull(),
    durationMs: integer(),
    httpStatus: smallint(),
    tenantId: identifier().notNull(),
    trigger: text().$type<AttemptTrigger>().notNull(),
    outcome: text({ enum: ["succeeded", "failed", "interrupted"] }),
    errorCode: text().$type<ErrorCode>(),
    url: text(),
    address: text(),
    /** Separated by spaces. */
    secretFingerprints: text(),
    /** Both as `name: value` lines. */
    requestHeaders: text(),
    responseHeaders: text(),
    responseExcerpt: text(),
  },
  (table) => [
    primaryKey({ name: "delivery_attempt_pkey", columns: [table.deliveryId, table.number] }),
    index("delivery_attempt_by_tenant").on(table.tenantId, table.startedAt),
  ],
);
