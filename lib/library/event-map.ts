import { z } from "zod";
import { parseInput } from "../input.ts";
import { RawJson } from "../json/raw.ts";
import { invalidField } from "../problem.ts";

/** The schema of each event type's data. */
export type EventMap = Record<string, z.ZodType>;

export type DataOf<Schema extends z.ZodType> = z.input<Schema> | RawJson;

/** What the type's schema makes of the data. Raw text is left to the catalogue, which checks it without parsing it. */
export function parseData(events: EventMap, type: string, data: unknown): unknown {
  const schema = Object.hasOwn(events, type) ? events[type] : undefined;
  if (!schema) throw invalidField("type", "Is not in the event map.");
  return data instanceof RawJson ? data : parseInput(z.object({ data: schema }), { data }).data;
}
