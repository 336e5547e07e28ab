import { bigint, index, primaryKey, text } from "drizzle-orm/pg-core";
import type { Counters } from "../../stats/counters.ts";
import { createdAt, document, identifier, instant, webhooks } from "./columns.ts";

/** One row per batch of outcomes, written in their transaction, until it is folded into the roll-ups. */
export const tally = webhooks.table("tally", {
  id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  createdAt: createdAt(),
  /** JSON: an array of `EndpointTally`. Text, since the database never looks inside. */
  entries: text().notNull(),
});

export const rollup = webhooks.table(
  "rollup",
  {
    /** See `scopeKey`. */
    scope: identifier().notNull(),
    resolution: text({ enum: ["minute", "hour", "total"] }).notNull(),
    startsAt: instant().notNull(),
    tenantId: identifier(),
    counters: document<Counters>().notNull(),
  },
  (table) => [
    primaryKey({ name: "rollup_pkey", columns: [table.scope, table.resolution, table.startsAt] }),
    index("rollup_by_age").on(table.resolution, table.startsAt),
  ],
);
