import { z } from "zod";
import { idSchema } from "../ids.ts";
import { eventTypeSchema, storableText } from "../input.ts";
import { nestsDeeperThan } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { invalidField, notFound, Problem } from "../problem.ts";

// What the REST door and the library share: an event's fields and limits, and the meaning of `webhooks.publish`'s answer.

export const mebibyte = 1024 * 1024;
const maxDataDepth = 64;

export const keySchema = storableText(256).min(1, "Must not be empty.");

export const newEventFields = {
  type: eventTypeSchema,
  data: rawJsonSchema,
  idempotencyKey: keySchema.nullish().describe("Publishing again with this key and content adds no second event."),
  orderingKey: keySchema.nullish().describe("Events with one key arrive in order at endpoints that order by key."),
  endpointId: idSchema("ep").nullish().describe("Sends the event to this endpoint alone, with no subscription."),
};

export type NewEvent = z.output<z.ZodObject<typeof newEventFields>> & {
  tenantId: string;
  sourceId?: string;
  traceparent?: string | null;
};

/** Returns the size of the data in bytes. */
export function checkDataLimits(data: string, path = "data"): number {
  const bytes = Buffer.byteLength(data);
  if (bytes > mebibyte) {
    const message = "Larger than the limit of 1 MiB for an event's data.";
    throw new Problem("too_large", `${path}: ${message}`, [{ path, message }]);
  }
  if (nestsDeeperThan(data, maxDataDepth)) throw invalidField(path, `Nested deeper than the limit of ${maxDataDepth}.`);
  return bytes;
}

export const receiptSchema = z
  .object({
    id: z.string(),
    duplicate: z.boolean().describe("The idempotency key was known, and `id` is the event that it made."),
  })
  .meta({ id: "Receipt" });

export type Receipt = z.output<typeof receiptSchema>;

export type Outcome =
  | { id: string; outcome: "created" | "duplicate" | "conflict" }
  | { id: null; outcome: "tenant_reserved" | "tenant_deleted" | "endpoint_not_found" };

/** Throws if the event was refused. `pathPrefix` places the event in a batch. */
export function toReceipt({ id, outcome }: Outcome, pathPrefix = ""): Receipt {
  switch (outcome) {
    case "created":
    case "duplicate":
      return { id, duplicate: outcome === "duplicate" };
    case "conflict": {
      const message = `This idempotency key belongs to ${id}, whose content differs.`;
      throw new Problem("idempotency_conflict", message, [{ path: `${pathPrefix}idempotencyKey`, message }]);
    }
    case "endpoint_not_found": {
      const { code, message } = notFound("endpoint");
      throw new Problem(code, message, [{ path: `${pathPrefix}endpointId`, message }]);
    }
    case "tenant_deleted":
      throw new Problem("not_found", "This tenant was deleted.");
    case "tenant_reserved":
      throw new Problem("forbidden", "The system tenant is reserved for Hookwell's alerts.");
  }
}
