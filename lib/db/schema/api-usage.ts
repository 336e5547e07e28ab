import { bigint } from "drizzle-orm/pg-core";
import { identifier, instant, webhooks } from "./columns.ts";

/** One row per API key: the requests that all web processes have counted in its current minute. */
export const apiUsage = webhooks.table("api_usage", {
  actor: identifier().primaryKey(),
  requests: bigint({ mode: "number" }).notNull(),
  resetsAt: instant().notNull(),
});
