import { sql } from "drizzle-orm";
import { boolean, check, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, id, identifier, webhooks } from "./columns.ts";
import { subscription } from "./endpoints.ts";
import { delivery } from "./history.ts";

export const eventType = webhooks.table("event_type", {
  name: identifier().primaryKey(),
  description: text(),
  /** These three are JSON, as text. */
  version: text(),
  schema: text(),
  example: text(),
  deprecation: text(),
  personalData: boolean().notNull().default(false),
  /** Matters only for a process's type. A source decides for its own types. */
  published: boolean().notNull().default(false),
  createdAt: createdAt(),
  updatedAt: createdAt(),
});

/** One row. */
export const catalogue = webhooks.table(
  "catalogue",
  {
    singleton: boolean().primaryKey().default(true),
    /** Replaced by every change to the event types, the sources or this row, so that processes can cache them. */
    stamp: uuid().notNull().defaultRandom(),
    /** These two are written by the worker that started last, for processes that do not share its configuration. */
    hookedTypes: text().array().notNull().default([]),
    isStrict: boolean().notNull().default(false),
  },
  (table) => [check("catalogue_singleton", sql`${table.singleton}`)],
);

/** A subscription whose types no instance admin chose. It gets no internal event, whatever its patterns come to match. */
export const publicSubscription = webhooks.table("public_subscription", {
  id: id("sub")
    .primaryKey()
    .references(() => subscription.id, { onDelete: "cascade" }),
});

/** A dead letter that has no body, because its code hook has not succeeded. */
export const unshapedDelivery = webhooks.table("unshaped_delivery", {
  id: id("dlv")
    .primaryKey()
    .references(() => delivery.id, { onDelete: "cascade" }),
  reason: text().notNull(),
});
