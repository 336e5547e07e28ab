import { sql } from "drizzle-orm";
import { customType, pgSchema } from "drizzle-orm/pg-core";
import type { IdPrefix } from "../../ids.ts";

export const webhooks = pgSchema("webhooks");

/** The driver strips the prefix on the way in; see `connect`. */
export function id(prefix: IdPrefix) {
  return customType<{ data: string; driverData: string }>({
    dataType: () => "uuid",
    fromDriver: (uuid) => `${prefix}_${uuid.replaceAll("-", "")}`,
  })();
}

export function primaryId(prefix: IdPrefix) {
  return id(prefix).primaryKey().default(sql`webhooks.new_id(webhooks.clock())`);
}

/** Text that is compared by its bytes: faster than a locale's rules, and the same on every server. */
export const identifier = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

// Drizzle's own time and JSON columns expect a client that converts neither. These leave the conversion to the client,
// so that Drizzle and plain SQL can share one connection and one transaction.
export const instant = customType<{ data: Date }>({ dataType: () => "timestamptz" });

export function document<Shape>() {
  return customType<{ data: Shape }>({ dataType: () => "jsonb" })();
}

/** The database's time, which tests can move. */
export const now = sql<Date>`webhooks.now()`;

export function createdAt() {
  return instant().notNull().default(now);
}
