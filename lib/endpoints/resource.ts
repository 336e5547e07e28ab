import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { endpoint, endpointSecret, subscription } from "../db/schema/endpoints.ts";
import { lane } from "../db/schema/work.ts";
import { errorCodes, explainFailure } from "../egress/failures.ts";
import type { Context } from "../operation.ts";
import { type HealthRules, holdsDeliveries, probeTimes } from "../policy/health.ts";
import { notFound } from "../problem.ts";
import { isUsable, signatureKindSchema } from "../secrets/resource.ts";
import { legacySchemeNames } from "../signing/schemes.ts";
import { plainFields } from "./fields.ts";
import { type EndpointRef, isEndpoint } from "./lock.ts";

const time = z.iso.datetime();

export const endpointSchema = z
  .object({
    id: z.string(),
    tenantId: z.string(),
    kind: z.enum(endpoint.kind.enumValues).describe("A `pull` endpoint has no URL: its consumer asks for deliveries."),
    url: z.string().nullable(),
    ...plainFields.shape,
    eventTypes: z.array(z.string()).describe("Those of its active subscriptions."),
    internalAllowlist: z.array(z.string()),
    headers: z.array(z.string()).describe("The names of its custom headers."),
    tlsParts: z.array(z.string()).describe("Which of `ca`, `cert` and `key` are stored."),
    legacySignature: z.object({ scheme: z.enum(legacySchemeNames), headerName: z.string().nullable() }).nullable(),
    signatureKind: signatureKindSchema.nullable().describe("Of its newest usable secret."),
    publicKey: z.string().nullable().describe("Of its newest usable secret, if that is `v1a`."),
    lacksSecret: z.boolean().describe("Deliveries wait, because they cannot be signed."),
    status: z.enum(endpoint.status.enumValues),
    statusChangedAt: time,
    disabledReason: z.enum(endpoint.disabledReason.enumValues).nullable(),
    collecting: z.boolean().describe("False once it has been disabled for so long that new events pass it over."),
    health: z.enum(lane.health.enumValues),
    failingSince: time.nullable(),
    consecutiveFailures: z.int(),
    lastError: z
      .object({ code: z.enum(errorCodes), httpStatus: z.int().nullable(), explanation: z.string(), at: time })
      .nullable()
      .describe("The latest failure, until there is a success."),
    nextProbeAt: time.nullable(),
    throttledUntil: time.nullable().describe("The receiver asked for nothing before this time."),
    createdAt: time,
    updatedAt: time,
  })
  .meta({ id: "Endpoint" });

export type Endpoint = z.output<typeof endpointSchema>;

export function selectEndpoints(db: Database) {
  const newestSecret = db
    .select({ kind: endpointSecret.kind, publicKey: endpointSecret.publicKey })
    .from(endpointSecret)
    .where(and(eq(endpointSecret.endpointId, endpoint.id), isUsable))
    .orderBy(desc(endpointSecret.id))
    .limit(1)
    .as("newest_secret");
  const eventTypes = sql<string[]>`array(
    select distinct unnest(${subscription.eventTypes}) collate "C" from ${subscription}
    where ${subscription.endpointId} = ${endpoint.id} and ${subscription.active} order by 1)`;
  return db
    .select({ endpoint, lane, eventTypes, signatureKind: newestSecret.kind, publicKey: newestSecret.publicKey, now })
    .from(endpoint)
    .innerJoin(lane, eq(lane.endpointId, endpoint.id))
    .leftJoinLateral(newestSecret, sql`true`);
}

type Selected = Awaited<ReturnType<typeof selectEndpoints>>[number];

export async function findEndpoint({ db, settings }: Context, ref: EndpointRef): Promise<Endpoint> {
  const [selected] = await selectEndpoints(db).where(isEndpoint(ref));
  if (!selected) throw notFound("endpoint");
  return toEndpoint(selected, settings.health);
}

export function toEndpoint(selected: Selected, rules: HealthRules): Endpoint {
  const { endpoint: row, eventTypes, signatureKind, publicKey } = selected;
  return {
    id: row.id,
    tenantId: row.tenantId,
    kind: row.kind,
    url: row.url,
    name: row.name,
    description: row.description,
    metadata: row.metadata,
    bodyFormat: row.bodyFormat,
    retrySchedule: row.retrySchedule,
    timeoutSeconds: row.timeoutSeconds,
    maxConcurrency: row.maxConcurrency,
    rateLimit: row.rateLimit,
    ordering: row.ordering,
    eventTypes,
    internalAllowlist: row.internalAllowlist,
    headers: row.headerNames,
    tlsParts: row.tlsParts,
    legacySignature: row.legacyScheme && { scheme: row.legacyScheme, headerName: row.legacyHeaderName },
    signatureKind,
    publicKey,
    lacksSecret: selected.lane.lacksSecret || signatureKind === null,
    status: row.status,
    statusChangedAt: row.statusChangedAt.toISOString(),
    disabledReason: row.disabledReason,
    collecting: row.collecting,
    ...describeHealth(selected, rules),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

function describeHealth({ endpoint: { status }, lane: { health, streak, pace }, now }: Selected, rules: HealthRules) {
  const iso = (milliseconds: number) => new Date(milliseconds).toISOString();
  const isProbed = streak && holdsDeliveries(streak) && status === "active";
  return {
    health,
    failingSince: streak && iso(streak.since),
    consecutiveFailures: streak?.failures ?? 0,
    lastError: streak && {
      code: streak.lastErrorCode,
      httpStatus: streak.lastHttpStatus,
      explanation: explainFailure(streak.lastErrorCode, streak.lastHttpStatus),
      at: iso(streak.lastFailedAt),
    },
    nextProbeAt: isProbed ? iso(probeTimes(streak, rules).any) : null,
    throttledUntil: pace?.notBefore && pace.notBefore > now.getTime() ? iso(pace.notBefore) : null,
  };
}
