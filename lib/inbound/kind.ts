import { z } from "zod";
import { sourceNameSchema, sourceTenantSchema } from "../sources/fields.ts";
import { sourceKind, workingState } from "../sources/kind.ts";
import { countActivity, countsSchema } from "./activity.ts";
import { schemeNames } from "./providers.ts";
import { checkSecret, type InboundSecrets, secretField } from "./secrets.ts";
import { tenantState } from "./tenant.ts";

/** Below the API's base path. */
export const inboundPath = "/inbound";

const keptHeader = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\w-]{1,100}$/, "Must be a header's name.")
  .refine((name) => !/authorization|cookie|token|secret|signature|hmac|api-?key/.test(name), "Holds a credential.");

const options = z.strictObject({
  keepHeaders: z.array(keptHeader).max(20).describe("With any, an event's data is `{headers, body}`, not the body."),
  requestsPerMinute: z.int().min(1).max(1e9).nullable().describe("Null takes the instance's limit."),
});

const configSchema = z.object({
  scheme: z.enum(schemeNames),
  ...options.shape,
  previousSecretExpiresAt: z.iso.datetime().nullable().describe("When the secret before the last rotation ends."),
});

export type InboundConfig = z.output<typeof configSchema>;

export const inboundKind = sourceKind({
  createInput: z.strictObject({
    name: sourceNameSchema,
    tenant: sourceTenantSchema.default("default"),
    scheme: configSchema.shape.scheme,
    secret: secretField,
    ...options.partial().shape,
  }),
  updateInput: options.partial(),
  resource: configSchema.extend({
    url: z.string().describe("Give this to the provider."),
    counts: countsSchema.describe("Of the last 24 hours."),
  }),

  create: (_, { name, tenant, scheme, secret, keepHeaders = [], requestsPerMinute = null }) => ({
    name,
    tenantId: tenant,
    config: { scheme, keepHeaders, requestsPerMinute, previousSecretExpiresAt: null } satisfies InboundConfig,
    secrets: { current: checkSecret(scheme, secret) } satisfies InboundSecrets,
  }),

  update(_, source, changes) {
    const config = source.config as InboundConfig;
    const { keepHeaders = config.keepHeaders, requestsPerMinute = config.requestsPerMinute } = changes;
    return { config: { ...config, keepHeaders, requestsPerMinute } };
  },

  describe: async ({ db, settings }, source) => ({
    ...(source.config as InboundConfig),
    url: `${settings.publicUrl}/api/v1${inboundPath}/${source.id}`,
    counts: await countActivity(db.sql, source.id),
    state: (await tenantState(db.sql, source)) ?? workingState,
  }),
});
