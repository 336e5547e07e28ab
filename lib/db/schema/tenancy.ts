import { sql } from "drizzle-orm";
import { boolean, check, index, integer, text } from "drizzle-orm/pg-core";
import type { Role } from "../../access/principal.ts";
import { createdAt, document, identifier, instant, primaryId, webhooks } from "./columns.ts";

/** One row, for what belongs to the installation as a whole. */
export const instance = webhooks.table(
  "instance",
  {
    singleton: boolean().primaryKey().default(true),
    /** A known text under the master key, so that a wrong key stops the start instead of the first delivery. */
    keyCheck: text(),
    sendingPausedAt: instant(),
  },
  (table) => [check("instance_singleton", sql`${table.singleton}`)],
);

export const tenant = webhooks.table(
  "tenant",
  {
    id: identifier().primaryKey(),
    name: text(),
    /** Raised by every change that routing must see. The row's lock is also the right to route the tenant. */
    routingVersion: integer().notNull().default(0),
    createdAt: createdAt(),
    /** The row outlives the tenant's data, so that a late publish cannot revive it. */
    deletedAt: instant(),
    erasedAt: instant(),
  },
  (table) => [index("tenant_by_age").on(table.createdAt, table.id)],
);

export const apiKey = webhooks.table(
  "api_key",
  {
    id: primaryId("key"),
    /** Null for a key of the whole instance. */
    tenantId: identifier().references(() => tenant.id),
    name: text().notNull(),
    role: text().$type<Role>().notNull(),
    keyHash: identifier().notNull().unique("api_key_hash"),
    /** The key's last characters, to tell keys apart. */
    hint: text().notNull(),
    createdAt: createdAt(),
    expiresAt: instant(),
    revokedAt: instant(),
  },
  (table) => [index("api_key_by_tenant").on(table.tenantId, table.id)],
);

export const auditEntry = webhooks.table(
  "audit_entry",
  {
    id: primaryId("aud"),
    tenantId: identifier(),
    actor: text().notNull(),
    action: text().notNull(),
    targetId: identifier(),
    details: document<Record<string, unknown>>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [
    index("audit_entry_by_tenant").on(table.tenantId, table.id),
    index("audit_entry_by_actor").on(table.actor, table.id),
    index("audit_entry_by_action").on(table.action, table.id),
    index("audit_entry_by_target").on(table.targetId, table.id),
  ],
);
