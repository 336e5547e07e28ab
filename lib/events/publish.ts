import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { admit } from "../event-types/admit.ts";
import { cacheOf } from "../event-types/cache.ts";
import { tenantIdSchema } from "../input.ts";
import { type Context, operation } from "../operation.ts";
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

/** A batch that is slow to check against its schemas lets other requests in between its events. */
const slowCheckMs = 1;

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

/** A malformed one is dropped, as the W3C asks, since a trace must never cost an event. */
const traceparent = z
  .string()
  .trim()
  .transform((text) => (/^00-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/.test(text) ? text : undefined))
  .optional()
  .describe("The publisher's W3C trace context, which each attempt continues.");

async function doorOf({ db, settings, principal }: Context) {
  const catalogue = await cacheOf(settings).recentOnPool(db.sql);
  const door = { isStrict: settings.strictEventTypes, isTenant: principal.tenantId !== null };
  /** Returns the size of the data in bytes. */
  return (event: Pick<NewEvent, "type" | "data">, pathPrefix = "") => {
    const bytes = checkDataLimits(event.data.text, `${pathPrefix}data`);
    admit(catalogue, event, { ...door, pathPrefix });
    return bytes;
  };
}

export const publishEvent = operation({
  name: "event.publish",
  summary: "Publish an event",
  permission: "webhooks.manage",
  atomic: false,
  acceptsUnknownTenant: true,
  input: z.strictObject({ tenantId: tenantIdSchema, ...newEventFields, traceparent }),
  output: receiptSchema,
  async run(context, event) {
    const check = await doorOf(context);
    return toReceipt(await mergerOf(context.db.sql).publish(event, check(event)));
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
    traceparent,
    events: z
      .array(z.strictObject(newEventFields))
      .min(1, "Must hold at least one event.")
      .max(1000, "More than the limit of 1,000 events in a batch."),
  }),
  output: z.object({ data: z.array(receiptSchema) }),
  async run(context, { events, ...shared }) {
    const check = await doorOf(context);
    let bytes = 0;
    for (const [index, event] of events.entries()) {
      const startedAt = performance.now();
      bytes += check(event, `events.${index}.`);
      if (performance.now() - startedAt > slowCheckMs) await setImmediate();
    }
    if (bytes > maxBatchBytes) throw new Problem("too_large", "The batch is larger than the limit of 8 MiB.");

    const batch = events.map((event) => ({ ...event, ...shared }));
    const write = () =>
      context.atomically(async ({ db }) => {
        const outcomes = await insertEvents(db.sql, batch);
        return { data: outcomes.map((outcome, index) => toReceipt(outcome, `events.${index}.`)) };
      });
    return mergerOf(context.db.sql).admit({ events: events.length, bytes }, () => retryWhileBlocked(write));
  },
});
