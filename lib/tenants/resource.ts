import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { tenant } from "../db/schema/tenancy.ts";
import { storableText } from "../input.ts";
import { notFound } from "../problem.ts";
import { lockRouting } from "../queue/locks.ts";

export const tenantNameSchema = storableText(200).trim().nullable();

export const tenantSchema = z
  .object({ id: z.string(), name: z.string().nullable(), createdAt: z.iso.datetime() })
  .meta({ id: "Tenant" });

export type Tenant = z.output<typeof tenantSchema>;

export function toTenant({ id, name, createdAt }: typeof tenant.$inferSelect): Tenant {
  return { id, name, createdAt: createdAt.toISOString() };
}

export async function findTenant(db: Database, tenantId: string): Promise<Tenant> {
  const [row] = await db
    .select()
    .from(tenant)
    .where(and(eq(tenant.id, tenantId), isNull(tenant.deletedAt)));
  if (!row) throw notFound("tenant");
  return toTenant(row);
}

/** Looks again once the lock is held, so that nothing is added to a tenant that was deleted during the wait. */
export async function lockTenant(db: Database, tenantId: string): Promise<Tenant> {
  await lockRouting(db.sql, tenantId);
  return findTenant(db, tenantId);
}
