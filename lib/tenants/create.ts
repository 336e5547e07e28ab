import { z } from "zod";
import { tenant } from "../db/schema/tenancy.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { tenantNameSchema, tenantSchema, toTenant } from "./resource.ts";

export const createTenant = operation({
  name: "tenant.create",
  summary: "Create a tenant",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.strictObject({
    id: tenantIdSchema.describe("Your own id for this customer."),
    name: tenantNameSchema.optional(),
  }),
  output: tenantSchema,
  async run({ db, audit }, input) {
    const [row] = await db.insert(tenant).values(input).onConflictDoNothing().returning();
    if (!row) throw new Problem("already_exists", "This id belongs to a tenant that exists or was deleted.");
    await audit({ id: row.id, tenantId: row.id }, { name: row.name });
    return toTenant(row);
  },
});
