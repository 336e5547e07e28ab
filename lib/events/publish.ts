import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { insertEvents, retryWhileBlocked } from "./insert.ts";
import { PublishMerger } from "./merger.ts";
import {
  checkDataLimits,
  mebibyte,
  type NewEvent,
  newEventFields,
  type Outcome,
  receiptSchema,
  toReceipt,
} from "./new-event.ts";

// Publishing writes no audit row: the event is its own record.

export const maxBatchBytes = 8 * mebibyte;

const mergers = new WeakMap<Sql, PublishMerger>();

function mergerOf(sql: Sql): PublishMerger {
  const merger = mergers.get(sql) ?? new PublishMerger(sql);
  mergers.set(sql, merger);
  return merger;
}

/** The door of inbound URLs and brokers, which have checked the event's fields. Resolves after the commit. */
export function publishFromSource(sql: Sql, event: NewEvent & { sourceId: string }): Promise<Outcome> {
  return mergerOf(sql).publish(event, checkDataLimits(event.data.text));
}

export const publishEvent = operation({
  name: "event.publish",
  summary: "Publish an event",
  permission: "webhooks.manage",
  atomic: false,
  acceptsUnknownTenant: true,
  input: z.strictObject({ tenantId: tenantIdSchema, ...newEventFields }),
  output: receiptSchema,
  async run({ db }, event) {
    return toReceipt(await mergerOf(db.sql).publish(event, checkDataLimits(event.data.text)));
  },
});

export const publishEvents = operation({
  name: "event.publish_batch",
  summary: "Publish events in order, all or none",
  permission: "webhooks.manage",
  atomic: false,
  acceptsUnknownTenant: true,
  input: z.strictObject({
    tenantId: tenantIdSchema,
    events: z
      .array(z.strictObject(newEventFields))
      .min(1, "Must hold at least one event.")
      .max(1000, "More than the limit of 1,000 events in a batch."),
  }),
  output: z.object({ data: z.array(receiptSchema) }),
  async run({ atomically }, { tenantId, events }) {
    const bytes = events.reduce((sum, { data }, index) => sum + checkDataLimits(data.text, `events.${index}.data`), 0);
    if (bytes > maxBatchBytes) throw new Problem("too_large", "The batch is larger than the limit of 8 MiB.");

    const batch = events.map((event) => ({ ...event, tenantId }));
    return retryWhileBlocked(() =>
      atomically(async ({ db }) => {
        const outcomes = await insertEvents(db.sql, batch);
        return { data: outcomes.map((outcome, index) => toReceipt(outcome, `events.${index}.`)) };
      }),
    );
  },
});
