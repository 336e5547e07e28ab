"use server";

import { act } from "@/app/_server/call.ts";
import { fieldsOf } from "@/app/_server/inputs.ts";
import { createTenant } from "@/lib/tenants/create.ts";
import { deleteTenant } from "@/lib/tenants/delete.ts";
import { updateTenant } from "@/lib/tenants/update.ts";

export async function addTenantAction(form: FormData) {
  const { id, name } = fieldsOf(form);
  const result = await act(createTenant, { id, name });
  if (result.ok || result.status !== 409) return result;
  return { ...result, errors: [{ path: "id", message: result.message }] };
}

export async function renameTenantAction(tenantId: string, form: FormData) {
  return act(updateTenant, { tenantId, name: fieldsOf(form).name?.trim() || null });
}

export async function deleteTenantAction(tenantId: string) {
  return act(deleteTenant, { tenantId });
}
