import { z } from "zod";
import { idSchema } from "../ids.ts";
import { storableText, tenantIdSchema } from "../input.ts";

export const sourceRef = z.strictObject({ sourceId: idSchema("src") });

/** One part of an event type. */
export const sourceNameSchema = z
  .string()
  .trim()
  .regex(/^[\w-]{1,100}$/, "Must be up to 100 letters, digits, _ and -.");

export const sourceTenantSchema = tenantIdSchema.refine((id) => id !== "system", "Is reserved for alerts.");

export const columnNameSchema = storableText(200).trim().min(1);

/** What every kind of source has. */
export const sourceSettings = z
  .object({
    active: z.boolean().describe("An inactive source makes no events."),
    published: z.boolean().describe("Until then, no tenant sees its events, and only an instance admin subscribes."),
    readers: z.array(tenantIdSchema).max(1000).nullable().describe("Narrows a published source to these tenants."),
    lockColumns: z
      .array(columnNameSchema)
      .max(16)
      .describe("Columns of a watched table. A subscription receives only the rows that its keys for them open."),
  })
  .partial();
