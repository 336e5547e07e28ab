"use server";

import { fieldsOf } from "@/app/_forms/fields.ts";
import { act } from "@/app/_server/call.ts";
import { createUser, deleteUser, updateUser } from "@/lib/users/manage.ts";

export async function addUserAction(form: FormData) {
  const { email, role, tenantId, password } = fieldsOf(form);
  return act(createUser, { email, role, tenantId, password });
}

export async function changeAccessAction(userId: string, form: FormData) {
  const { role, tenantId = null } = fieldsOf(form);
  return act(updateUser, { userId, role, tenantId });
}

export async function setPasswordAction(userId: string, form: FormData) {
  return act(updateUser, { userId, password: form.get("password") });
}

export async function removeUserAction(userId: string) {
  return act(deleteUser, { userId });
}
