import { index, integer, primaryKey, smallint, text } from "drizzle-orm/pg-core";
import { document, id, identifier, instant, webhooks } from "./columns.ts";

/** An attempt to a pull endpoint while it is under way: a worker offers it, and a consumer takes and answers it. */
export const pullMessage = webhooks.table(
  "pull_message",
  {
    deliveryId: id("dlv").notNull(),
    number: integer().notNull(),
    endpointId: id("ep").notNull(),
    tenantId: identifier().notNull(),
    headers: document<Record<string, string>>().notNull(),
    body: text().notNull(),
    /** On the server's real clock, like an HTTP request's timeout. */
    expiresAt: instant().notNull(),
    takenAt: instant(),
    status: smallint(),
  },
  (table) => [
    primaryKey({ name: "pull_message_pkey", columns: [table.deliveryId, table.number] }),
    index("pull_message_by_endpoint").on(table.endpointId),
  ],
);
