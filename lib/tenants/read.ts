import { and, desc, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { anyContains, equalsIfGiven } from "../db/conditions.ts";
import { tenant } from "../db/schema/tenancy.ts";
import { storableText, tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, readCursor, toPage } from "../paging.ts";
import { findTenant, tenantSchema, toTenant } from "./resource.ts";

export const getTenant = operation({
  name: "tenant.get",
  summary: "Get a tenant",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema }),
  output: tenantSchema,
  run: ({ db }, { tenantId }) => findTenant(db, tenantId),
});

export const listTenants = operation({
  name: "tenant.list",
  summary: "List tenants",
  permission: "webhooks.view",
  input: z.strictObject({
    search: storableText(200).trim().optional().describe("Part of the id or name."),
    ...pageFields,
  }),
  output: pageSchema(tenantSchema),
  async run({ db, principal }, { search, limit, cursor }) {
    // The cursor holds the id alone, because a time would lose its microseconds on the way. Tenants' rows never go.
    const lastId = readCursor(cursor, /^[!-~]+$/);
    const isInScope = equalsIfGiven(tenant.id, principal.tenantId ?? undefined);
    const lastPlace = (id: string) =>
      db
        .select({ createdAt: tenant.createdAt, id: tenant.id })
        .from(tenant)
        .where(and(eq(tenant.id, id), isInScope));
    const rows = await db
      .select()
      .from(tenant)
      .where(
        and(
          isNull(tenant.deletedAt),
          isInScope,
          anyContains([tenant.id, tenant.name], search),
          lastId ? sql`(created_at, id) < ${lastPlace(lastId)}` : undefined,
        ),
      )
      .orderBy(desc(tenant.createdAt), desc(tenant.id))
      .limit(limit + 1);
    return toPage(rows.map(toTenant), limit, ({ id }) => id);
  },
});
