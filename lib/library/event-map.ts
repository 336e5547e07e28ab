import { z } from "zod";
import { parseInput } from "../input.ts";
import { RawJson } from "../json/raw.ts";
import { invalidField, isProblem, Problem } from "../problem.ts";
import type { Methods } from "./methods.ts";

/** The schema of each event type's data. */
export type EventMap = Record<string, z.ZodType>;

export type DataOf<Schema extends z.ZodType> = z.input<Schema> | RawJson;

export interface Registration {
  name: string;
  /** How the new schema does more than add to the old one. */
  warnings: string[];
}

/** What the type's schema makes of the data. Raw text goes as it is, and only the catalogue checks it. */
export function parseData(events: EventMap, type: string, data: unknown): unknown {
  const schema = Object.hasOwn(events, type) ? events[type] : undefined;
  if (!schema) throw invalidField("type", "Is not in the event map.");
  return data instanceof RawJson ? data : parseInput(z.object({ data: schema }), { data }).data;
}

/** Sets only what a schema states, so that what an admin added in the console stays. */
export async function registerEvents(events: EventMap, { saveEventType }: Methods): Promise<Registration[]> {
  const registrations: Registration[] = [];
  for (const [name, schema] of Object.entries(events)) {
    const { description, version, example, deprecation, personalData } = schema.meta() ?? {};
    const stated = Object.entries({ description, version, example, deprecation, personalData });
    const fields = Object.fromEntries(stated.filter(([, value]) => value !== undefined));
    const { warnings } = await saveEventType({ ...fields, name, schema: toJsonSchema(schema) }).catch((error) => {
      throw isProblem(error) ? new Problem(error.code, `${name}: ${error.message}`, error.errors) : error;
    });
    registrations.push({ name, warnings });
  }
  return registrations;
}

/** The data as a receiver gets it. */
function toJsonSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, {
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      const { def } = zodSchema._zod;
      if (def.type === "date") Object.assign(jsonSchema, { type: "string", format: "date-time" });
      if (def.type === "bigint") jsonSchema.type = "integer";
      // Unless the object is strict, the application's next version may add a field before it registers.
      if (def.type === "object" && !def.catchall) delete jsonSchema.additionalProperties;
    },
  });
}
