import { z } from "zod";
import { subscription } from "../db/schema/endpoints.ts";
import { checkFilter } from "../filters/check.ts";
import { idSchema } from "../ids.ts";
import { eventTypeSchema, storableText, tenantIdSchema } from "../input.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { fieldPathSchema } from "../shaping/fields.ts";

export const subscriptionRef = z.strictObject({ tenantId: tenantIdSchema, subscriptionId: idSchema("sub") });

export type SubscriptionRef = z.output<typeof subscriptionRef>;

const typePattern = z
  .string()
  .trim()
  .refine(
    (pattern) => pattern === "*" || eventTypeSchema.safeParse(pattern.replace(/(?<=\S)\.\*$/, "")).success,
    "Must be an event type such as order.created, a group such as order.*, or *.",
  );

export const eventTypesSchema = z
  .array(typePattern)
  .min(1, "Must name at least one event type, or *.")
  .max(500, "Must name at most 500 event types.")
  .transform((patterns) => [...new Set(patterns)])
  .describe("Exact names, groups such as `order.*` (any depth), or `*`.");

/** Gives the filter's JSON text, as it is stored. */
const filterSchema = rawJsonSchema
  .transform(({ text }, context) => {
    if (text === "null") return null;
    for (const { path, message } of checkFilter(text)) {
      context.addIssue({ code: "custom", path: path ? [path] : [], message });
    }
    return text;
  })
  .describe("Conditions on the event's data, or null for none.");

const fieldPaths = z.array(fieldPathSchema).max(200, "Must name at most 200 fields.").nullable();

/** With no defaults, which would overwrite what an update leaves out. The table has them. */
export const subscriptionSettings = z
  .object({
    eventTypes: eventTypesSchema,
    filter: filterSchema,
    detail: z.enum(subscription.detail.enumValues),
    includeFields: fieldPaths,
    excludeFields: fieldPaths,
    lockKeys: z
      .record(storableText(63), z.array(storableText(256)).max(1000, "Must hold at most 1,000 values."))
      .nullable()
      .describe("By column, the values that open a watched table's record locks. Only an instance admin sets them."),
    active: z.boolean(),
  })
  .partial();

export type SubscriptionSettings = z.output<typeof subscriptionSettings>;

/** A filter's values may be someone's personal data, so the audit log says only that there is one. */
export function auditedSettings({ filter, lockKeys, ...settings }: SubscriptionSettings) {
  return {
    ...settings,
    ...(filter !== undefined && { filtered: filter !== null }),
    ...(lockKeys !== undefined && { lockColumns: Object.keys(lockKeys ?? {}) }),
  };
}
