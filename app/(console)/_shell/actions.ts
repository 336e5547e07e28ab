"use server";

import { fieldsOf } from "@/app/_forms/fields.ts";
import { signOut } from "@/app/_server/auth.ts";
import { act } from "@/app/_server/call.ts";
import { changeOwnPassword } from "@/lib/users/change-password.ts";

export async function signOutAction() {
  await signOut({ redirect: false });
}

export async function changePasswordAction(form: FormData) {
  const { currentPassword, newPassword } = fieldsOf(form);
  return act(changeOwnPassword, { currentPassword, newPassword });
}
