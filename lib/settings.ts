import { z } from "zod";
import { SetupError } from "./problem.ts";

const keyRemedy = "must be base64 of 32 bytes. Make one with: openssl rand -base64 32";

function wholeNumber(min: number, max: number) {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
}

const commaList = z.string().transform((text) => text.split(/\s*,\s*/).filter(Boolean));
const flag = z.stringbool("must be true or false").default(false);
const days = wholeNumber(0, 36_500);
const port = wholeNumber(1, 65_535);
const httpUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });
const origin = httpUrl.transform((url) => new URL(url).origin);
const origins = commaList.pipe(z.array(z.literal("*").or(origin)));
const databaseUrl = z
  .string({ error: "is required, such as postgres://user:password@host:5432/database" })
  .regex(/^postgres(ql)?:\/\//, "must start with postgres:// or postgresql://");

const secretKeys = z
  .string({ error: `is required with DATABASE_URL, and ${keyRemedy}` })
  .pipe(commaList)
  .pipe(z.array(z.string().regex(/^[\w+/-]{43}=?$/, keyRemedy)).min(1, keyRemedy))
  .transform((keys) => keys.map((key) => Buffer.from(key, "base64")));

const environment = z.object({
  DATABASE_URL: databaseUrl,
  DATABASE_URL_UNPOOLED: databaseUrl.optional(),
  WEBHOOKS_SECRET_KEY: secretKeys,
  WEBHOOKS_ADMIN_API_KEY: z.string().min(32, "must be 32 characters or more").optional(),
  WEBHOOKS_ADMIN_EMAIL: z.email("must be an email address").optional(),
  WEBHOOKS_ADMIN_PASSWORD: z.string().optional(),
  WEBHOOKS_OIDC_ISSUER: httpUrl.optional(),
  WEBHOOKS_OIDC_CLIENT_ID: z.string().optional(),
  WEBHOOKS_OIDC_CLIENT_SECRET: z.string().optional(),
  WEBHOOKS_OIDC_NAME: z.string().default("single sign-on"),
  PORT: port.default(3000),
  HOST: z.string().default("127.0.0.1"),
  WEBHOOKS_PUBLIC_URL: httpUrl.optional(),
  WEBHOOKS_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
  WEBHOOKS_API_RATE_LIMIT: wholeNumber(0, 1e9).default(3_000_000),
  WEBHOOKS_CORS_ORIGINS: origins.default([]),
  WEBHOOKS_MAX_ENDPOINTS_PER_TENANT: wholeNumber(1, 1e6).default(1000),
  WEBHOOKS_PORTAL_NAME: z.string().default("Webhooks"),
  WEBHOOKS_PORTAL_LOGO_URL: httpUrl.optional(),
  WEBHOOKS_PORTAL_ACCENT: z
    .string()
    .regex(/^#[\da-f]{6}$/i, "must be a colour such as #4f46e5; in .env, put it in quotes")
    .optional(),
  WEBHOOKS_PORTAL_FRAME_ORIGINS: commaList.pipe(z.array(origin)).default([]),
  WEBHOOKS_PORTAL_MAX_ENDPOINTS: wholeNumber(1, 1e6).default(20),
  WEBHOOKS_PORTAL_TESTS_PER_HOUR: wholeNumber(1, 1e6).default(60),
  WEBHOOKS_STRICT_EVENT_TYPES: flag,
  WEBHOOKS_CONFIG: z.string().optional(),
  WEBHOOKS_INBOUND_RATE_LIMIT: wholeNumber(0, 1e9).default(3_000_000),
  WEBHOOKS_METRICS_PER_ENDPOINT: flag,
  WEBHOOKS_WORKER_PORT: port.optional(),
  WEBHOOKS_WORKER_CONCURRENCY: wholeNumber(3, 50_000).default(3072),
  WEBHOOKS_LEASE_SECONDS: wholeNumber(2, 600).default(20),
  WEBHOOKS_EGRESS_PROXY_URL: httpUrl.optional(),
  WEBHOOKS_UNHEALTHY_AFTER_FAILURES: wholeNumber(2, 1e6).default(10),
  WEBHOOKS_UNHEALTHY_AFTER_SECONDS: wholeNumber(1, 1e7).default(300),
  WEBHOOKS_COOL_DOWN_SECONDS: wholeNumber(1, 86_400).default(5),
  WEBHOOKS_MAX_COOL_DOWN_SECONDS: wholeNumber(1, 86_400).default(600),
  WEBHOOKS_DISABLE_AFTER_DAYS: days.default(5),
  WEBHOOKS_DISABLE_AFTER_PROBES: wholeNumber(0, 1e6).default(0),
  WEBHOOKS_STOP_COLLECTING_AFTER_DAYS: days.default(30),
  WEBHOOKS_RETENTION_DAYS: days.default(400),
  WEBHOOKS_DEAD_LETTER_RETENTION_DAYS: days.default(0),
  WEBHOOKS_UNFINISHED_RETENTION_DAYS: days.default(0),
  WEBHOOKS_AUDIT_RETENTION_DAYS: days.default(0),
});

export type Settings = ReturnType<typeof readSettings>;

type Variables = Record<string, string | undefined>;

/** A variable that is set but empty counts as unset, as it is in a copied `.env.example`. */
function parseVariables<Schema extends z.ZodObject>(schema: Schema, variables: Variables): z.output<Schema> {
  const given = Object.entries(variables).map(([name, value]) => [name, value?.trim() || undefined]);
  const { data, error } = schema.safeParse(Object.fromEntries(given));
  if (error) throw new SetupError(error.issues.map(({ path, message }) => `${String(path[0])} ${message}`).join("\n"));
  return data;
}

/** All that migrating needs, so that a release step never holds the master key. */
export function readDirectDatabaseUrl(): string {
  const env = parseVariables(environment.pick({ DATABASE_URL: true, DATABASE_URL_UNPOOLED: true }), process.env);
  return env.DATABASE_URL_UNPOOLED ?? env.DATABASE_URL;
}

export function readSettings(variables: Variables = process.env) {
  const env = parseVariables(environment, variables);
  return {
    databaseUrl: env.DATABASE_URL,
    directDatabaseUrl: env.DATABASE_URL_UNPOOLED ?? env.DATABASE_URL,
    secretKeys: env.WEBHOOKS_SECRET_KEY,
    adminApiKey: env.WEBHOOKS_ADMIN_API_KEY,
    adminEmail: env.WEBHOOKS_ADMIN_EMAIL,
    adminPassword: env.WEBHOOKS_ADMIN_PASSWORD,
    oidc: oidcProvider(env),
    port: env.PORT,
    host: env.HOST,
    publicUrl: (env.WEBHOOKS_PUBLIC_URL ?? `http://localhost:${env.PORT}`).replace(/\/+$/, ""),
    logLevel: env.WEBHOOKS_LOG_LEVEL,
    apiRequestsPerMinute: env.WEBHOOKS_API_RATE_LIMIT,
    corsOrigins: env.WEBHOOKS_CORS_ORIGINS,
    maxEndpointsPerTenant: env.WEBHOOKS_MAX_ENDPOINTS_PER_TENANT,
    portal: {
      name: env.WEBHOOKS_PORTAL_NAME,
      logoUrl: env.WEBHOOKS_PORTAL_LOGO_URL,
      accent: env.WEBHOOKS_PORTAL_ACCENT,
      frameOrigins: env.WEBHOOKS_PORTAL_FRAME_ORIGINS,
      maxEndpoints: env.WEBHOOKS_PORTAL_MAX_ENDPOINTS,
      testsPerHour: env.WEBHOOKS_PORTAL_TESTS_PER_HOUR,
    },
    strictEventTypes: env.WEBHOOKS_STRICT_EVENT_TYPES,
    configPath: env.WEBHOOKS_CONFIG,
    inboundRequestsPerMinute: env.WEBHOOKS_INBOUND_RATE_LIMIT,
    metricsPerEndpoint: env.WEBHOOKS_METRICS_PER_ENDPOINT,
    workerPort: env.WEBHOOKS_WORKER_PORT,
    workerConcurrency: env.WEBHOOKS_WORKER_CONCURRENCY,
    leaseSeconds: env.WEBHOOKS_LEASE_SECONDS,
    egressProxyUrl: env.WEBHOOKS_EGRESS_PROXY_URL,
    health: {
      unhealthyAfterFailures: env.WEBHOOKS_UNHEALTHY_AFTER_FAILURES,
      unhealthyAfterSeconds: env.WEBHOOKS_UNHEALTHY_AFTER_SECONDS,
      coolDownSeconds: env.WEBHOOKS_COOL_DOWN_SECONDS,
      maxCoolDownSeconds: env.WEBHOOKS_MAX_COOL_DOWN_SECONDS,
      disableAfterDays: env.WEBHOOKS_DISABLE_AFTER_DAYS,
      disableAfterProbes: env.WEBHOOKS_DISABLE_AFTER_PROBES,
    },
    stopCollectingAfterDays: env.WEBHOOKS_STOP_COLLECTING_AFTER_DAYS,
    retentionDays: {
      finished: env.WEBHOOKS_RETENTION_DAYS,
      deadLetters: env.WEBHOOKS_DEAD_LETTER_RETENTION_DAYS,
      unfinished: env.WEBHOOKS_UNFINISHED_RETENTION_DAYS,
      audit: env.WEBHOOKS_AUDIT_RETENTION_DAYS,
    },
  };
}

function oidcProvider(env: z.output<typeof environment>) {
  const { WEBHOOKS_OIDC_ISSUER: issuer, WEBHOOKS_OIDC_CLIENT_ID: clientId } = env;
  if (issuer && clientId) {
    return { issuer, clientId, clientSecret: env.WEBHOOKS_OIDC_CLIENT_SECRET, name: env.WEBHOOKS_OIDC_NAME };
  }
  if (issuer || clientId) throw new SetupError("WEBHOOKS_OIDC_ISSUER and WEBHOOKS_OIDC_CLIENT_ID must be set together");
  return undefined;
}
