"use server";

import { act } from "@/app/_server/call.ts";
import { pauseSending, resumeSending } from "@/lib/instance/sending.ts";

export async function pauseSendingAction() {
  return act(pauseSending, {});
}

export async function resumeSendingAction() {
  return act(resumeSending, {});
}
