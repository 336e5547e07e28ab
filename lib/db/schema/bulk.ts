import { sql } from "drizzle-orm";
import { index, integer, text } from "drizzle-orm/pg-core";
import { createdAt, document, identifier, instant, primaryId, webhooks } from "./columns.ts";

export const deliveryActions = ["send-now", "replay", "cancel", "delete"] as const;
export const bulkActions = [...deliveryActions, "replay-events"] as const;
export const bulkStatuses = ["running", "completed", "cancelled", "failed"] as const;

export const bulkOperation = webhooks.table(
  "bulk_operation",
  {
    id: primaryId("bulk"),
    /** Null when it acts on every tenant. */
    tenantId: identifier(),
    action: text({ enum: bulkActions }).notNull(),
    filter: document<Record<string, unknown>>().notNull(),
    status: text({ enum: bulkStatuses }).notNull().default("running"),
    total: integer().notNull(),
    processed: integer().notNull().default(0),
    changed: integer().notNull().default(0),
    /** The id of the last row that was processed. */
    cursor: text(),
    actor: text().notNull(),
    createdAt: createdAt(),
    /** Running operations take turns by this, so that a long one does not hold up a short one. */
    updatedAt: createdAt(),
    finishedAt: instant(),
  },
  (table) => [
    index("bulk_operation_by_tenant").on(table.tenantId, table.id),
    index("bulk_operation_running").on(table.updatedAt).where(sql`status = 'running'`),
  ],
);
