import { and, eq, isNull, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { type EndpointRow, endpoint } from "../db/schema/endpoints.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { notFound } from "../problem.ts";
import { lockRouting, wakeLanes } from "../queue/locks.ts";

export const endpointRef = z.strictObject({ tenantId: tenantIdSchema, endpointId: idSchema("ep") });

export type EndpointRef = z.output<typeof endpointRef>;

export function isEndpoint({ tenantId, endpointId }: EndpointRef) {
  return and(eq(endpoint.id, endpointId), eq(endpoint.tenantId, tenantId), isNull(endpoint.deletedAt));
}

export async function findEndpointRow(db: Database, ref: EndpointRef): Promise<EndpointRow> {
  const [row] = await db.select().from(endpoint).where(isEndpoint(ref));
  if (!row) throw notFound("endpoint");
  return row;
}

/** Begins every change to an endpoint or its secrets, which `saveEndpoint` ends. */
export async function lockEndpoint(db: Database, ref: EndpointRef): Promise<EndpointRow> {
  await lockRouting(db.sql, ref.tenantId);
  // Asked twice: first so that no other tenant's lane is locked, then because a worker may have disabled it meanwhile.
  await findEndpointRow(db, ref);
  await wakeLanes(db.sql, [ref.endpointId]);
  return findEndpointRow(db, ref);
}

/** Makes workers drop what they have cached of an endpoint and its secrets. */
export const nextVersion = { version: sql`${endpoint.version} + 1`, updatedAt: now };

export async function saveEndpoint(db: Database, id: string, changes: PgUpdateSetSource<typeof endpoint> = {}) {
  await db
    .update(endpoint)
    .set({ ...changes, ...nextVersion })
    .where(eq(endpoint.id, id));
}
