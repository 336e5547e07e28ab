import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, equalsIfGiven } from "../db/conditions.ts";
import { apiKey } from "../db/schema/tenancy.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { apiKeyColumns, apiKeySchema, apiKeyState, toApiKey } from "./resource.ts";

export const listApiKeys = operation({
  name: "api_key.list",
  summary: "List API keys, without their values",
  permission: "webhooks.view",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    state: apiKeySchema.shape.state.optional(),
    ...pageFields,
  }),
  output: pageSchema(apiKeySchema),
  async run({ db }, { tenantId, state, limit, cursor }) {
    const rows = await db
      .select(apiKeyColumns)
      .from(apiKey)
      .where(
        and(
          equalsIfGiven(apiKey.tenantId, tenantId),
          state && eq(apiKeyState, state),
          afterIdCursor(apiKey.id, "key", cursor),
        ),
      )
      .orderBy(desc(apiKey.id))
      .limit(limit + 1);
    return toPage(rows.map(toApiKey), limit, ({ id }) => id);
  },
});
