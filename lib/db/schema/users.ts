import { integer, text } from "drizzle-orm/pg-core";
import type { Role } from "../../access/principal.ts";
import { createdAt, identifier, instant, primaryId, webhooks } from "./columns.ts";
import { tenant } from "./tenancy.ts";

export const consoleUser = webhooks.table("console_user", {
  id: primaryId("usr"),
  /** In lower case. */
  email: identifier().notNull().unique("console_user_email"),
  role: text().$type<Role>().notNull(),
  /** Null for a user of the whole instance. */
  tenantId: identifier().references(() => tenant.id),
  /** Null for a user who signs in through OIDC alone. */
  passwordHash: text(),
  /** A session carries the value that it began with, so raising this ends them all. */
  sessionVersion: integer().notNull().default(0),
  createdAt: createdAt(),
  lastSignedInAt: instant(),
});

/** Recent password attempts for an address, whether or not a user has it. */
export const signInThrottle = webhooks.table("sign_in_throttle", {
  /** Keyed, since people now and then type a password into the address field. */
  emailDigest: identifier().primaryKey(),
  attempts: integer().notNull(),
  resetsAt: instant().notNull(),
});
