"use server";

import { fieldsOf } from "@/app/_forms/fields.ts";
import { act } from "@/app/_server/call.ts";
import { createApiKey } from "@/lib/api-keys/create.ts";
import { revokeApiKey } from "@/lib/api-keys/revoke.ts";

export async function createApiKeyAction(form: FormData) {
  const { name, role, tenantId, expiresAt: days } = fieldsOf(form);
  const expiresAt = days && (new Date(Date.now() + Number(days) * 86_400_000).toJSON() ?? days);
  return act(createApiKey, { name, role, tenantId, expiresAt });
}

export async function revokeApiKeyAction(keyId: string) {
  return act(revokeApiKey, { keyId });
}
