import { index, integer, text } from "drizzle-orm/pg-core";
import { createdAt, identifier, instant, primaryId, webhooks } from "./columns.ts";
import { tenant } from "./tenancy.ts";

export const portalRoles = ["view", "manage"] as const;

/** Begins as a link. Opening it replaces the link's token and expiry with the session's, so it opens only once. */
export const portalSession = webhooks.table(
  "portal_session",
  {
    id: primaryId("ps"),
    tenantId: identifier()
      .notNull()
      .references(() => tenant.id),
    role: text({ enum: portalRoles }).notNull(),
    tokenHash: identifier().notNull().unique("portal_session_token"),
    sessionSeconds: integer().notNull(),
    createdAt: createdAt(),
    openedAt: instant(),
    expiresAt: instant().notNull(),
  },
  (table) => [index("portal_session_by_tenant").on(table.tenantId)],
);
