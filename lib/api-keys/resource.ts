import { getTableColumns, sql } from "drizzle-orm";
import { z } from "zod";
import { roles } from "../access/principal.ts";
import { now } from "../db/schema/columns.ts";
import { apiKey } from "../db/schema/tenancy.ts";

export const apiKeySchema = z
  .object({
    id: z.string(),
    tenantId: z.string().nullable().describe("Null for a key of the whole instance."),
    name: z.string(),
    role: z.enum(roles),
    hint: z.string().describe("The key's last characters."),
    state: z.enum(["active", "expired", "revoked"]),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    revokedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "ApiKey" });

export type ApiKey = z.output<typeof apiKeySchema>;

export const apiKeyState = sql<ApiKey["state"]>`case
  when ${apiKey.revokedAt} is not null then 'revoked'
  when ${apiKey.expiresAt} <= ${now} then 'expired'
  else 'active' end`;

export const apiKeyColumns = { ...getTableColumns(apiKey), state: apiKeyState };

export function toApiKey(row: typeof apiKey.$inferSelect & Pick<ApiKey, "state">): ApiKey {
  return {
    id: row.id,
    tenantId: row.tenantId,
    name: row.name,
    role: row.role,
    hint: row.hint,
    state: row.state,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    revokedAt: row.revokedAt?.toISOString() ?? null,
  };
}
