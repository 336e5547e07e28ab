"use server";

import { act } from "@/app/_server/call.ts";
import { rotateSourceSecret } from "@/lib/inbound/rotate.ts";
import { deleteSource } from "@/lib/sources/delete.ts";
import { createSource, updateSource } from "@/lib/sources/save.ts";
import { repairSource } from "@/lib/tables/repair.ts";

export async function createSourceAction(kind: string, fields: object) {
  return act(createSource, { ...fields, kind });
}

export async function updateSourceAction(sourceId: string, fields: object) {
  return act(updateSource, { ...fields, sourceId });
}

export async function repairSourceAction(sourceId: string) {
  return act(repairSource, { sourceId });
}

export async function rotateSourceSecretAction(sourceId: string, form: FormData) {
  const overlapSeconds = form.has("isLeaked") ? 0 : undefined;
  return act(rotateSourceSecret, { sourceId, secret: form.get("secret"), overlapSeconds });
}

export async function removeSourceAction(sourceId: string) {
  return act(deleteSource, { sourceId });
}
