import { z } from "zod";
import { allOf } from "../db/fragments.ts";
import { loadCatalogue } from "../event-types/cache.ts";
import { isPublic, isVisibleTo, showsDataTo } from "../event-types/visibility.ts";
import { newestEvents } from "../events/filter.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { envelope } from "../routing/envelope.ts";
import { compileRules, Payload, passThrough } from "../routing/rules.ts";
import { eventTypesSchema, subscriptionSettings } from "./fields.ts";

/** Bounds the search for a rare type. */
const recentEvents = 5000;

const previewSchema = z.object({
  eventId: z.string(),
  eventType: z.string(),
  createdAt: z.iso.datetime(),
  matches: z.boolean(),
  body: z.string().nullable().describe("What the endpoint would get, before any code hook. Null unless it matches."),
});

export const previewSubscription = operation({
  name: "subscription.preview",
  summary: "Try a filter and shaping on the newest events whose data the caller may see",
  permission: "webhooks.view",
  input: subscriptionSettings
    .omit({ active: true })
    .extend({
      tenantId: tenantIdSchema,
      eventTypes: eventTypesSchema,
      limit: z.int().min(1).max(20).default(10),
    })
    .strict(),
  output: z.object({ data: z.array(previewSchema) }),
  async run({ db: { sql }, principal }, { tenantId, eventTypes, limit, ...draft }) {
    const prefixes = eventTypes.filter((pattern) => pattern.endsWith(".*")).map((pattern) => pattern.slice(0, -1));
    const isWanted = sql`(type = any (${eventTypes}::text[]) or type ^@ any (${prefixes}::text[])
      or ${eventTypes.includes("*") ? isPublic(sql) : sql`false`})`;
    const events = await sql<
      { eventId: string; eventType: string; publishedAt: Date; sourceId: string; data: string }[]
    >`
      select webhooks.public_id('evt', id) as event_id, type as event_type, created_at as published_at, source_id, data
      from ${newestEvents(sql, tenantId, recentEvents)}
      where erased_at is null and endpoint_id is null
        and ${allOf(sql, [isWanted, isVisibleTo(sql, principal), showsDataTo(sql, principal)])}
      order by id desc limit ${limit}`;

    const catalogue = await loadCatalogue(sql);
    const rules = compileRules(draft);
    const data = events.map(({ data, sourceId, ...event }) => {
      const passed = passThrough(rules, new Payload(data), catalogue.sources.get(sourceId));
      const eventVersion = catalogue.types.get(event.eventType)?.version;
      return {
        eventId: event.eventId,
        eventType: event.eventType,
        createdAt: event.publishedAt.toISOString(),
        matches: passed !== undefined,
        body: passed ? envelope({ ...event, eventVersion }, passed.text) : null,
      };
    });
    return { data };
  },
});
