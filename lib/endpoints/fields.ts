import { z } from "zod";
import { endpoint } from "../db/schema/endpoints.ts";
import { parseAllowlistEntry } from "../egress/allowlist.ts";
import { storableText } from "../input.ts";
import { legacySchemeNames } from "../signing/schemes.ts";

const day = 86_400;

function wholeNumber(min: number, max: number) {
  const error = `Must be a whole number from ${min} to ${max}.`;
  return z.int(error).min(min, error).max(max, error);
}

const allowlistEntry = z
  .string()
  .max(300)
  .transform((text, context) => {
    const parsed = parseAllowlistEntry(text);
    if ("entry" in parsed) return parsed.entry;
    context.addIssue({ code: "custom", message: parsed.error });
    return z.NEVER;
  });

const pem = storableText(100_000).optional();

const rateLimitSchema = z.strictObject({ limit: wholeNumber(1, 1_000_000), periodSeconds: wholeNumber(1, day) });

/** Where requests go. See `checkTarget`. */
export const targetFields = z.object({
  url: z.string().describe("HTTPS, or plain HTTP to an allowlisted target. At most 2,048 characters."),
  internalAllowlist: z
    .array(allowlistEntry)
    .max(50, "Must have at most 50 entries.")
    .describe("CIDR blocks, addresses, host names and `.suffix` names that may be internal."),
});

/** Write-only, and encrypted. See `sealCredentials`. */
export const credentialFields = z.object({
  headers: z.record(z.string(), z.string().trim()).nullable().describe("Replaces all custom headers."),
  tls: z
    .strictObject({ ca: pem, cert: pem, key: pem })
    .nullable()
    .describe("PEM texts: a private authority, and a client certificate with its key. Replaces all three."),
  legacySignature: z
    .strictObject({
      scheme: z.enum(legacySchemeNames),
      secret: storableText(1024).trim().min(1, "Required."),
      headerName: z.string().trim().nullish().describe("Renames the header that carries the signature."),
    })
    .nullable()
    .describe("A second signature, for receivers that were written for another sender."),
});

/** Stored as they are given. */
export const plainFields = z.object({
  name: storableText(200).trim().nullable(),
  description: storableText(2000).nullable(),
  metadata: z
    .record(storableText(100), storableText(1000))
    .refine((metadata) => Object.keys(metadata).length <= 50, "Must have at most 50 keys."),
  bodyFormat: z.enum(endpoint.bodyFormat.enumValues).describe("`data` sends the event's data with no envelope."),
  retrySchedule: z
    .array(wholeNumber(0, 30 * day))
    .max(100, "Must have at most 100 retries.")
    .describe("Seconds before each retry. `[]` is one attempt."),
  timeoutSeconds: wholeNumber(1, 60),
  maxConcurrency: wholeNumber(1, 1024),
  rateLimit: rateLimitSchema.nullable(),
  ordering: z.enum(endpoint.ordering.enumValues),
});

/** With no defaults, which would overwrite what an update leaves out. */
export const endpointSettings = z
  .object({ ...targetFields.shape, ...plainFields.shape, ...credentialFields.shape })
  .partial();

/** Zod's object drops the fields that it does not know, which parts the plain ones from the rest of an input. */
export function plainPartOf(settings: z.output<typeof endpointSettings>) {
  return plainFields.partial().parse(settings);
}
