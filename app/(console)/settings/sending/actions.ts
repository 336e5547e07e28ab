"use server";

import { act } from "@/app/_server/call.ts";
import { pauseSending } from "@/lib/instance/sending.ts";

export async function pauseSendingAction() {
  return act(pauseSending, {});
}
