import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { equalsIfGiven } from "../db/conditions.ts";
import { now } from "../db/schema/columns.ts";
import { apiKey } from "../db/schema/tenancy.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { notFound } from "../problem.ts";
import { apiKeyColumns, apiKeySchema, toApiKey } from "./resource.ts";

export const revokeApiKey = operation({
  name: "api_key.revoke",
  summary: "Revoke an API key, everywhere within a second",
  permission: "webhooks.admin",
  input: z.strictObject({ tenantId: tenantIdSchema.optional(), keyId: idSchema("key") }),
  output: apiKeySchema,
  async run({ db, audit }, { tenantId, keyId }) {
    const [row] = await db
      .update(apiKey)
      .set({ revokedAt: sql`coalesce(${apiKey.revokedAt}, ${now})` })
      .where(and(eq(apiKey.id, keyId), equalsIfGiven(apiKey.tenantId, tenantId)))
      .returning(apiKeyColumns);
    if (!row) throw notFound("API key");
    await audit(row, { name: row.name });
    return toApiKey(row);
  },
});
