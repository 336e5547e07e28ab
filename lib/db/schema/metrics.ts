import { doublePrecision, text } from "drizzle-orm/pg-core";
import { webhooks } from "./columns.ts";

/** The sums of all workers' Prometheus counters, which lets web serve them. */
export const metric = webhooks.table("metric", {
  /** A name with its labels, as Prometheus reads it. */
  series: text().primaryKey(),
  value: doublePrecision().notNull(),
});
