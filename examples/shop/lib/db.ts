import { boolean, integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { drizzle } from "drizzle-orm/postgres-js";

export const db = drizzle({ connection: { url: process.env.DATABASE_URL }, casing: "snake_case" });

export const orders = pgTable("orders", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  customerId: text().notNull(),
  product: text().notNull(),
  totalCents: integer().notNull(),
  placedAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});

export const alerts = pgTable("alerts", {
  webhookId: text().primaryKey(),
  customerId: text().notNull(),
  message: text().notNull(),
  dismissed: boolean().notNull().default(false),
});
