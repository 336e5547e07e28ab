import { eq } from "drizzle-orm";
import { z } from "zod";
import { onlyRow } from "../db/database.ts";
import { eventType } from "../db/schema/catalogue.ts";
import { now } from "../db/schema/columns.ts";
import { storableText } from "../input.ts";
import { nestsDeeperThan } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { type Context, operation } from "../operation.ts";
import { invalidField, notFound, Problem } from "../problem.ts";
import { invalidateRouting } from "../routing/invalidate.ts";
import { cacheOf } from "./cache.ts";
import { isProcessType } from "./catalogue.ts";
import { breakingChanges } from "./changes.ts";
import { eventTypeRef, eventTypeResource, findEventType } from "./read.ts";
import { compileSchema } from "./schema.ts";

const jsonText = rawJsonSchema
  .refine(({ text }) => text.length <= 100_000, "Must be at most 100,000 characters.")
  .refine(({ text }) => !nestsDeeperThan(text, 64), "Nested deeper than the limit of 64.")
  .transform(({ text }) => (text === "null" ? null : text));

const fields = z
  .object({
    description: storableText(2000).trim().nullable(),
    version: z
      .union([storableText(64).trim().min(1, "Must not be empty."), z.int().min(0)])
      .nullable()
      .transform((version) => (version === null ? null : JSON.stringify(version)))
      .describe("Sent in the body of every delivery."),
    schema: jsonText.describe("A JSON Schema that every event's data must fit."),
    example: jsonText,
    deprecation: storableText(2000).trim().nullable().describe("Why not to use the type, and what to use instead."),
    personalData: z.boolean().describe("Hides payloads from the view role."),
    published: z.boolean().describe("Opens a process's type to tenants."),
  })
  .partial();

export const saveEventType = operation({
  name: "event_type.save",
  summary: "Register an event type, or change the given fields of one",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: eventTypeRef.extend({
    ...fields.shape,
    onlyAdditive: z.boolean().optional().describe("Refuses a schema that would have `warnings`."),
  }),
  output: eventTypeResource.extend({
    warnings: z.array(z.string()).describe("How the new schema does more than add to the old one."),
  }),
  async run(context, { name, onlyAdditive, ...changes }) {
    const { db, audit } = context;
    if (changes.published !== undefined && !isProcessType(name)) {
      throw invalidField("published", "Only for a process's type. To publish a source's types, publish the source.");
    }
    await invalidate(context);
    const [before] = await db.select().from(eventType).where(eq(eventType.name, name));
    const { schema, example } = onlyRow(
      await db
        .insert(eventType)
        .values({ name, ...changes })
        .onConflictDoUpdate({ target: eventType.name, set: { ...changes, updatedAt: now } })
        .returning(),
    );
    const validate = schema === null ? undefined : compileSchema(schema);
    const fault = example !== null && validate?.(example);
    if (fault) throw invalidField(fault.path.replace("data", "example"), fault.message);

    const warnings = before?.schema && schema ? breakingChanges(JSON.parse(before.schema), JSON.parse(schema)) : [];
    if (onlyAdditive && warnings.length > 0) throw new Problem("schema_not_additive", warnings.join(" "));
    const { personalData, published } = changes;
    await audit({ id: name, tenantId: null }, { fields: Object.keys(changes), personalData, published });
    return { ...(await findEventType(context, name)), warnings };
  },
});

export const deleteEventType = operation({
  name: "event_type.delete",
  summary: "Remove an event type from the catalogue. Its events stay",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: eventTypeRef,
  output: z.object({ name: z.string() }),
  async run(context, { name }) {
    await invalidate(context);
    const [row] = await context.db.delete(eventType).where(eq(eventType.name, name)).returning();
    if (!row) throw notFound("event type");
    await context.audit({ id: name, tenantId: null });
    return { name };
  },
});

/** Comes first, since its lock also puts changes to the catalogue in a row. */
async function invalidate({ db, settings }: Context): Promise<void> {
  await invalidateRouting(db.sql);
  cacheOf(settings).expire();
}
