import { sql } from "drizzle-orm";
import { boolean, text, uniqueIndex } from "drizzle-orm/pg-core";
import { createdAt, document, identifier, instant, primaryId, webhooks } from "./columns.ts";

export const source = webhooks.table(
  "source",
  {
    id: primaryId("src"),
    kind: text({ enum: ["table", "inbound", "rabbitmq"] }).notNull(),
    name: identifier().notNull(),
    /** Null for a table whose rows name their tenant. */
    tenantId: identifier(),
    active: boolean().notNull().default(true),
    /** Until then, only an instance admin sees its events or subscribes to them. */
    published: boolean().notNull().default(false),
    /** Narrows a published source to these tenants. */
    readers: text().array(),
    /** Columns of a watched table whose values a subscription must hold the keys to. */
    lockColumns: text().array().notNull().default([]),
    /** What is particular to its kind, and holds no secret. */
    config: document<unknown>().notNull(),
    /** JSON, bound to `<id>.secrets`. */
    encryptedSecrets: text(),
    createdAt: createdAt(),
    updatedAt: createdAt(),
    /** The row stays, since it still decides who may see the events that it made. */
    deletedAt: instant(),
  },
  (table) => [uniqueIndex("source_name").on(table.name).where(sql`deleted_at is null`)],
);

export type SourceRow = typeof source.$inferSelect;
