"use server";

import { fieldsOf } from "@/app/_forms/fields.ts";
import { act } from "@/app/_server/call.ts";
import { refusalAt } from "@/components/ui/result.ts";
import { createTenant } from "@/lib/tenants/create.ts";
import { deleteTenant } from "@/lib/tenants/delete.ts";
import { updateTenant } from "@/lib/tenants/update.ts";

export async function addTenantAction(form: FormData) {
  const { id, name } = fieldsOf(form);
  const result = await act(createTenant, { id, name });
  if (result.ok || result.status !== 409) return result;
  return refusalAt("id", result.message, 409);
}

export async function renameTenantAction(tenantId: string, form: FormData) {
  return act(updateTenant, { tenantId, name: fieldsOf(form).name?.trim() || null });
}

export async function deleteTenantAction(tenantId: string) {
  return act(deleteTenant, { tenantId });
}
