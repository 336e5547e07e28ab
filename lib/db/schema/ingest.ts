import { bigint, primaryKey, text } from "drizzle-orm/pg-core";
import { document, id, identifier, instant, webhooks } from "./columns.ts";

/** What an inbound URL or a broker's consumer did with what it got. A flood adds to the counts, and adds no rows. */
export const sourceActivity = webhooks.table(
  "source_activity",
  {
    sourceId: id("src").notNull(),
    hour: instant().notNull(),
    /** `accepted`, `duplicate`, `skipped`, or the reason for a rejection. */
    outcome: identifier().notNull(),
    count: bigint({ mode: "number" }).notNull(),
    /** The last few rejections, newest first. */
    samples: document<unknown[]>().notNull(),
  },
  (table) => [primaryKey({ name: "source_activity_pkey", columns: [table.sourceId, table.hour, table.outcome] })],
);

/** Which worker talks to a source's broker, and how that is going. One at a time does, which keeps the order. */
export const brokerLink = webhooks.table("broker_link", {
  sourceId: id("src").primaryKey(),
  holder: identifier().notNull(),
  expiresAt: instant().notNull(),
  status: text({ enum: ["ok", "connecting", "broken"] })
    .notNull()
    .default("connecting"),
  message: text(),
});

/** Events of the system tenant that a broker has yet to confirm. */
export const brokerOutbox = webhooks.table(
  "broker_outbox",
  {
    sourceId: id("src").notNull(),
    position: bigint({ mode: "number" }).notNull(),
    eventId: id("evt").notNull(),
  },
  (table) => [primaryKey({ name: "broker_outbox_pkey", columns: [table.sourceId, table.position] })],
);
