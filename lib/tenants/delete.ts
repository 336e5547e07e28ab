import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { now } from "../db/schema/columns.ts";
import { endpoint } from "../db/schema/endpoints.ts";
import { apiKey, tenant } from "../db/schema/tenancy.ts";
import { retireEndpoints } from "../endpoints/delete.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { wakeLanes } from "../queue/locks.ts";
import { lockTenant } from "./resource.ts";

const builtInTenants = ["default", "system"];

export const deleteTenant = operation({
  name: "tenant.delete",
  summary: "Delete a tenant, and erase its data in the background",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.strictObject({ tenantId: tenantIdSchema }),
  output: z.object({ id: z.string() }),
  async run({ db, audit }, { tenantId }) {
    if (builtInTenants.includes(tenantId)) {
      throw new Problem("invalid_state", `The ${tenantId} tenant is built in and cannot be deleted.`);
    }
    await lockTenant(db, tenantId);
    const endpoints = await db
      .select({ id: endpoint.id })
      .from(endpoint)
      .where(and(eq(endpoint.tenantId, tenantId), isNull(endpoint.deletedAt)));
    const endpointIds = endpoints.map(({ id }) => id);
    await wakeLanes(db.sql, endpointIds);
    await retireEndpoints(db, endpointIds);

    await db.update(tenant).set({ deletedAt: now }).where(eq(tenant.id, tenantId));
    await db
      .update(apiKey)
      .set({ revokedAt: now })
      .where(and(eq(apiKey.tenantId, tenantId), isNull(apiKey.revokedAt)));
    await audit({ id: tenantId, tenantId }, { endpoints: endpointIds.length });
    return { id: tenantId };
  },
});
