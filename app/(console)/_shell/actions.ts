"use server";

import { signOut } from "@/app/_server/auth.ts";
import { act } from "@/app/_server/call.ts";
import { fieldsOf } from "@/app/_server/inputs.ts";
import { resumeSending } from "@/lib/instance/sending.ts";
import { changeOwnPassword } from "@/lib/users/change-password.ts";

export async function signOutAction() {
  await signOut({ redirect: false });
}

export async function changePasswordAction(form: FormData) {
  const { currentPassword, newPassword } = fieldsOf(form);
  return act(changeOwnPassword, { currentPassword, newPassword });
}

export async function resumeSendingAction() {
  return act(resumeSending, {});
}
