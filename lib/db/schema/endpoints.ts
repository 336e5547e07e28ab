import { sql } from "drizzle-orm";
import { boolean, index, integer, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { RateLimit } from "../../policy/pace.ts";
import type { LegacySchemeName } from "../../signing/schemes.ts";
import type { SecretKind } from "../../signing/secret.ts";
import { createdAt, document, id, identifier, instant, primaryId, webhooks } from "./columns.ts";
import { tenant } from "./tenancy.ts";

export const endpoint = webhooks.table(
  "endpoint",
  {
    id: primaryId("ep"),
    /** Mixed into the ids of its deliveries. */
    number: integer().notNull().generatedAlwaysAsIdentity(),
    tenantId: identifier()
      .notNull()
      .references(() => tenant.id),
    kind: text({ enum: ["http", "pull"] })
      .notNull()
      .default("http"),
    /** Null for a pull endpoint. */
    url: text(),
    /** A temporary pull endpoint is deleted once nobody has pulled from it for this long. */
    deleteAfterIdleSeconds: integer(),
    name: text(),
    description: text(),
    metadata: document<Record<string, string>>().notNull().default({}),
    internalAllowlist: text().array().notNull().default([]),
    headerNames: text().array().notNull().default([]),
    encryptedHeaders: text(),
    /** Which of `ca`, `cert` and `key` the encrypted TLS identity holds. */
    tlsParts: text().array().notNull().default([]),
    encryptedTls: text(),
    legacyScheme: text().$type<LegacySchemeName>(),
    legacyHeaderName: text(),
    encryptedLegacySecret: text(),
    bodyFormat: text({ enum: ["envelope", "data"] })
      .notNull()
      .default("envelope"),
    retrySchedule: integer().array().notNull(),
    timeoutSeconds: integer().notNull(),
    maxConcurrency: integer().notNull(),
    rateLimit: document<RateLimit>(),
    ordering: text({ enum: ["none", "endpoint", "key"] })
      .notNull()
      .default("none"),
    status: text({ enum: ["active", "paused", "disabled"] })
      .notNull()
      .default("active"),
    statusChangedAt: createdAt(),
    disabledReason: text({ enum: ["gone", "failing"] }),
    /** False once it has been disabled for so long that routing passes it over. */
    collecting: boolean().notNull().default(true),
    /** Raised by every change to the row or its secrets, so that workers can cache both. */
    version: integer().notNull().default(0),
    createdAt: createdAt(),
    updatedAt: createdAt(),
    /** The row stays for the sake of its deliveries' history. */
    deletedAt: instant(),
  },
  (table) => [
    index("endpoint_by_tenant").on(table.tenantId, table.id),
    uniqueIndex("endpoint_url").on(table.tenantId, table.url).where(sql`deleted_at is null`),
  ],
);

export const endpointSecret = webhooks.table(
  "endpoint_secret",
  {
    id: primaryId("sec"),
    tenantId: identifier().notNull(),
    endpointId: id("ep")
      .notNull()
      .references(() => endpoint.id, { onDelete: "cascade" }),
    kind: text().$type<SecretKind>().notNull(),
    /** Null for a secret that lives in the workers' environment, and once the secret is revoked. */
    encryptedSecret: text(),
    environmentVariable: text(),
    fingerprint: text(),
    publicKey: text(),
    createdAt: createdAt(),
    /** Set by a rotation: the end of the overlap. */
    expiresAt: instant(),
    revokedAt: instant(),
  },
  (table) => [index("endpoint_secret_by_endpoint").on(table.endpointId)],
);

export const subscription = webhooks.table(
  "subscription",
  {
    id: primaryId("sub"),
    tenantId: identifier().notNull(),
    endpointId: id("ep")
      .notNull()
      .references(() => endpoint.id, { onDelete: "cascade" }),
    eventTypes: text().array().notNull(),
    /** JSON as text, because `jsonb` and its drivers round large numbers. */
    filter: text(),
    detail: text({ enum: ["full", "changed_fields", "keys_only"] })
      .notNull()
      .default("full"),
    includeFields: text().array(),
    excludeFields: text().array(),
    /** By column, the values that open a watched table's record locks. */
    lockKeys: document<Record<string, string[]>>(),
    /** Made or last shaped through the portal, so a customer may loosen it again. */
    isCustomerOwned: boolean().notNull().default(false),
    active: boolean().notNull().default(true),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [
    index("subscription_by_tenant").on(table.tenantId, table.id),
    index("subscription_by_endpoint").on(table.endpointId),
  ],
);

export type EndpointRow = typeof endpoint.$inferSelect;
