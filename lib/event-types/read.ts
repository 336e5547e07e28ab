import { z } from "zod";
import { eventType } from "../db/schema/catalogue.ts";
import { newestEvents } from "../events/filter.ts";
import { eventTypeSchema, storableText, tenantIdSchema } from "../input.ts";
import { RawJson } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { type Context, operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor, toPage } from "../paging.ts";
import { notFound } from "../problem.ts";
import { loadCatalogue } from "./cache.ts";
import { isVisibleTo, seesInternal } from "./visibility.ts";

export const eventTypeResource = z
  .object({
    name: z.string(),
    registered: z.boolean().describe("False for a type that was only seen among recent events."),
    description: z.string().nullable(),
    version: z.union([z.string(), z.number()]).nullable(),
    schema: rawJsonSchema.nullable(),
    example: rawJsonSchema.nullable(),
    deprecation: z.string().nullable(),
    personalData: z.boolean(),
    internal: z.boolean().describe("Only an instance admin can subscribe to it, by name."),
    lastSeenAt: z.iso.datetime().nullable().describe("Null unless it is among the recent events."),
  })
  .meta({ id: "EventType" });

export type EventType = z.output<typeof eventTypeResource>;

export const eventTypeRef = z.strictObject({ name: eventTypeSchema });

/** Bounds the cost of finding unregistered types on a long history. */
const recentEvents = 10_000;

function findSeen({ db: { sql }, principal }: Context, tenantId: string | null) {
  return sql<{ name: string; sourceId: string | null; lastSeenAt: Date }[]>`
    select type as name, max(source_id::text) as source_id, max(created_at) as last_seen_at
    from ${newestEvents(sql, tenantId, recentEvents)}
    where ${isVisibleTo(sql, principal)} group by type`;
}

async function readEventTypes(context: Context, tenantId = context.principal.tenantId): Promise<EventType[]> {
  const { db, principal } = context;
  const catalogue = await loadCatalogue(db.sql);
  const registered = new Map((await db.select().from(eventType)).map((row) => [row.name, row]));
  const seen = new Map((await findSeen(context, tenantId)).map((row) => [row.name, row]));

  const types = [...new Set([...registered.keys(), ...seen.keys()])].sort().map((name): EventType => {
    const [row, sighting] = [registered.get(name), seen.get(name)];
    const source = sighting ? catalogue.sources.get(sighting.sourceId ?? "") : catalogue.sourceNamedBy(name);
    return {
      name,
      registered: row !== undefined,
      description: row?.description ?? null,
      version: JSON.parse(row?.version ?? "null"),
      schema: row?.schema ? new RawJson(row.schema) : null,
      example: row?.example ? new RawJson(row.example) : null,
      deprecation: row?.deprecation ?? null,
      personalData: row?.personalData ?? false,
      internal: catalogue.isInternal(name, tenantId, source),
      lastSeenAt: sighting?.lastSeenAt.toISOString() ?? null,
    };
  });
  return seesInternal(principal) ? types : types.filter(({ internal }) => !internal);
}

export async function findEventType(context: Context, name: string): Promise<EventType> {
  const found = (await readEventTypes(context)).find((type) => type.name === name);
  if (!found) throw notFound("event type");
  return found;
}

export const listEventTypes = operation({
  name: "event_type.list",
  summary: "List the registered and the recently seen event types, by name",
  permission: "webhooks.view",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional().describe("Whose events to look among for unregistered types."),
    search: storableText(200).trim().optional().describe("Part of the name or the description."),
    ...pageFields,
  }),
  output: pageSchema(eventTypeResource),
  async run(context, { tenantId, search = "", limit, cursor }) {
    const after = readCursor(cursor, /^[\w:/.-]+$/) ?? "";
    const types = (await readEventTypes(context, tenantId)).filter(
      ({ name, description }) =>
        name > after && `${name} ${description ?? ""}`.toLowerCase().includes(search.toLowerCase()),
    );
    return toPage(types, limit, ({ name }) => name);
  },
});

export const getEventType = operation({
  name: "event_type.get",
  summary: "Get an event type",
  permission: "webhooks.view",
  input: eventTypeRef,
  output: eventTypeResource,
  run: (context, { name }) => findEventType(context, name),
});
