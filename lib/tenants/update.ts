import { eq } from "drizzle-orm";
import { z } from "zod";
import { tenant } from "../db/schema/tenancy.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { findTenant, tenantNameSchema, tenantSchema } from "./resource.ts";

export const updateTenant = operation({
  name: "tenant.update",
  summary: "Rename a tenant",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.strictObject({ tenantId: tenantIdSchema, name: tenantNameSchema.optional() }),
  output: tenantSchema,
  async run({ db, audit }, { tenantId, name }) {
    if (name !== undefined) {
      await db.update(tenant).set({ name }).where(eq(tenant.id, tenantId));
      await audit({ id: tenantId, tenantId }, { name });
    }
    return findTenant(db, tenantId);
  },
});
