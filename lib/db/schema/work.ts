import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, primaryKey, text } from "drizzle-orm/pg-core";
import type { Streak } from "../../policy/health.ts";
import type { Pace } from "../../policy/pace.ts";
import { createdAt, document, id, identifier, instant, primaryId, webhooks } from "./columns.ts";
import { endpoint } from "./endpoints.ts";

// Waiting work lives in these narrow tables, apart from history. Writers lock in the order tenant, lanes, the rest.

/** Events that are not routed yet. */
export const outbox = webhooks.table(
  "outbox",
  {
    position: bigint({ mode: "number" }).notNull().generatedAlwaysAsIdentity(),
    eventId: id("evt").notNull(),
    tenantId: identifier().notNull(),
  },
  (table) => [primaryKey({ name: "outbox_pkey", columns: [table.tenantId, table.position] })],
);

/** One row per unfinished delivery. Whoever changes or removes a row holds its endpoint's lane lock. */
export const queue = webhooks.table(
  "queue",
  {
    deliveryId: id("dlv").primaryKey(),
    endpointId: id("ep").notNull(),
    position: bigint({ mode: "number" }).notNull().generatedAlwaysAsIdentity(),
    /** Null while an earlier delivery of its ordering key is unfinished. `-infinity` is Send Now. */
    dueAt: instant(),
    /** The first of an unbroken run of 429 replies. */
    throttledSince: instant(),
    bodyBytes: integer().notNull(),
    attemptCount: integer().notNull().default(0),
    retriesUsed: integer().notNull().default(0),
    /** The last attempt met a kept-alive connection that had closed. */
    needsFreshConnection: boolean().notNull().default(false),
    /** A test event, which gets one attempt. */
    isTest: boolean().notNull().default(false),
    tenantId: identifier().notNull(),
    /** Null when order does not matter; empty when the whole endpoint is ordered. */
    orderingKey: identifier(),
  },
  (table) => [
    index("queue_due").on(table.endpointId, table.dueAt, table.position),
    index("queue_order").on(table.endpointId, table.orderingKey, table.position).where(sql`ordering_key is not null`),
  ],
);

/** One row per endpoint: when it next has work, which worker holds it, and what that worker must pass on. */
export const lane = webhooks.table(
  "lane",
  {
    endpointId: id("ep")
      .primaryKey()
      .references(() => endpoint.id, { onDelete: "cascade" }),
    tenantId: identifier().notNull(),
    dueAt: instant(),
    workerId: id("wrk"),
    health: text({ enum: ["healthy", "unhealthy", "probation"] })
      .notNull()
      .default("healthy"),
    streak: document<Streak>(),
    pace: document<Pace>(),
    /** Deliveries are waiting because the worker could not sign them. */
    lacksSecret: boolean().notNull().default(false),
  },
  (table) => [
    index("lane_due").on(table.dueAt).where(sql`due_at is not null and worker_id is null`),
    index("lane_by_worker").on(table.workerId).where(sql`worker_id is not null`),
  ],
);

/** A lease on all of a worker's lanes. A worker that loses it takes a new id, so the id is also the lease's epoch. */
export const worker = webhooks.table("worker", {
  id: primaryId("wrk"),
  name: text().notNull(),
  startedAt: createdAt(),
  expiresAt: instant().notNull(),
});

/** Coalesces the alerts of one kind about one endpoint. */
export const pendingAlert = webhooks.table(
  "pending_alert",
  {
    endpointId: id("ep")
      .notNull()
      .references(() => endpoint.id, { onDelete: "cascade" }),
    type: text().notNull(),
    occurrences: integer().notNull(),
    sendAt: createdAt(),
  },
  (table) => [primaryKey({ name: "pending_alert_pkey", columns: [table.endpointId, table.type] })],
);
