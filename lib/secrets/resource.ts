import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { endpointSecret } from "../db/schema/endpoints.ts";
import { endpointRef } from "../endpoints/lock.ts";
import { idSchema } from "../ids.ts";
import { notFound } from "../problem.ts";

export const signatureKindSchema = z.enum(["v1", "v1a"]).describe("`v1` is HMAC-SHA256, and `v1a` is Ed25519.");

export const secretSchema = z
  .object({
    id: z.string(),
    endpointId: z.string(),
    signatureKind: signatureKindSchema,
    state: z.enum(["active", "retiring", "retired", "revoked"]).describe("Active and retiring secrets sign."),
    fingerprint: z.string().nullable().describe("Null for a secret in the workers' environment."),
    publicKey: z.string().nullable().describe("The `whpk_` key that verifies a `v1a` signature."),
    environmentVariable: z.string().nullable(),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    revokedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Secret" });

export type Secret = z.output<typeof secretSchema>;

export const secretRef = endpointRef.extend({ secretId: idSchema("sec") });

const { revokedAt, expiresAt } = endpointSecret;

const state = sql<Secret["state"]>`case
  when ${revokedAt} is not null then 'revoked'
  when ${expiresAt} is null then 'active'
  when ${expiresAt} > ${now} then 'retiring'
  else 'retired' end`;

export const isUsable = sql`${state} in ('active', 'retiring')`;

/** A revoked secret's value is not kept. */
export const revoked = { revokedAt: now, encryptedSecret: null };

export const secretColumns = { ...getTableColumns(endpointSecret), state };

type SecretRow = typeof endpointSecret.$inferSelect & Pick<Secret, "state">;

export async function findSecretRow(db: Database, ref: z.output<typeof secretRef>): Promise<SecretRow> {
  const { id, endpointId, tenantId } = endpointSecret;
  const [row] = await db
    .select(secretColumns)
    .from(endpointSecret)
    .where(and(eq(id, ref.secretId), eq(endpointId, ref.endpointId), eq(tenantId, ref.tenantId)));
  if (!row) throw notFound("secret");
  return row;
}

export function toSecret(row: SecretRow): Secret {
  return {
    id: row.id,
    endpointId: row.endpointId,
    signatureKind: row.kind,
    state: row.state,
    fingerprint: row.fingerprint,
    publicKey: row.publicKey,
    environmentVariable: row.environmentVariable,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    revokedAt: row.revokedAt?.toISOString() ?? null,
  };
}
