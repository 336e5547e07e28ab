import { eq } from "drizzle-orm";
import { z } from "zod";
import { roles } from "../access/principal.ts";
import { onlyRow } from "../db/database.ts";
import { apiKey } from "../db/schema/tenancy.ts";
import { storableText, tenantIdSchema } from "../input.ts";
import { type Context, operation } from "../operation.ts";
import { invalidField, Problem } from "../problem.ts";
import { lockTenant } from "../tenants/resource.ts";
import { apiKeyColumns, apiKeySchema, toApiKey } from "./resource.ts";
import { generateKey, hashKey, keyIdOfActor } from "./token.ts";

export const createApiKey = operation({
  name: "api_key.create",
  summary: "Create an API key",
  permission: "webhooks.admin",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional().describe("Left out, the key has the scope of its maker."),
    name: storableText(200).trim().min(1, "Required."),
    role: z.enum(roles),
    expiresAt: z.iso
      .datetime({ offset: true, error: "Must be an ISO 8601 time with an offset." })
      .refine(
        (time) => !time.startsWith("9999"),
        "Must be before the year 9999. For a key that never expires, leave it out.",
      )
      .nullish(),
  }),
  output: apiKeySchema.extend({ key: z.string().describe("Shown only here. Hookwell keeps a hash.") }),
  async run(context, { tenantId, name, role, expiresAt }) {
    const { db, audit } = context;
    if (tenantId) await lockTenant(db, tenantId);
    const key = generateKey();
    const expiry = await withinMakersLife(context, expiresAt ? new Date(expiresAt) : null);
    const rows = await db
      .insert(apiKey)
      .values({ tenantId, name, role, keyHash: hashKey(key), hint: key.slice(-4), expiresAt: expiry })
      .returning(apiKeyColumns);
    const created = toApiKey(onlyRow(rows));
    if (created.state === "expired") throw invalidField("expiresAt", "Must be in the future.");
    await audit(created, { name, role, expiresAt: created.expiresAt });
    return { ...created, key };
  },
});

/** Role and scope cannot exceed the maker's, since only an admin makes keys, in its own scope. That leaves time. */
async function withinMakersLife({ db, principal }: Context, wanted: Date | null): Promise<Date | null> {
  const makerId = keyIdOfActor(principal.actor);
  if (!makerId) return wanted;
  const [maker] = await db.select({ expiresAt: apiKey.expiresAt }).from(apiKey).where(eq(apiKey.id, makerId));
  const latest = maker?.expiresAt ?? null;
  if (wanted && latest && wanted > latest) {
    throw new Problem("forbidden", `A key cannot outlast the key that makes it, which ends ${latest.toISOString()}.`);
  }
  return wanted ?? latest;
}
