"use server";

import { CredentialsSignin } from "next-auth";
import { fieldsOf } from "@/app/_forms/fields.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import { signIn } from "../_server/auth.ts";

export async function signInWithPassword(form: FormData): Promise<ActionResult<null>> {
  const { email = "", password = "" } = fieldsOf(form);
  try {
    await signIn("credentials", { email, password, redirect: false });
    return { ok: true, data: null };
  } catch (error) {
    if (!(error instanceof CredentialsSignin)) throw error;
    return { ok: false, status: 401, message: error.code, errors: [] };
  }
}

export async function signInWithOidc(next: string): Promise<void> {
  await signIn("oidc", { redirectTo: next });
}
