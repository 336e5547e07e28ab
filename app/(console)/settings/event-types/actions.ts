"use server";

import { withJsonFields } from "@/app/_components/json-field.ts";
import { act } from "@/app/_server/call.ts";
import { getEventType } from "@/lib/event-types/read.ts";
import { deleteEventType, saveEventType } from "@/lib/event-types/save.ts";

interface Fields {
  name: string;
  schema: string;
  example: string;
  [other: string]: unknown;
}

export async function saveEventTypeAction({ schema, example, ...fields }: Fields) {
  return withJsonFields({ schema, example }, async (json) => {
    const result = await act(saveEventType, { ...fields, ...json });
    return result.ok ? { ...result, data: null } : result;
  });
}

/** Saving under a registered name would replace what that type has with the form's empty fields. */
export async function registerEventTypeAction(fields: Fields) {
  const existing = await act(getEventType, { name: fields.name });
  if (!(existing.ok && existing.data.registered)) return saveEventTypeAction(fields);
  const message = "Is registered already. Open it from the list to change it.";
  return { ok: false as const, status: 409, message, errors: [{ path: "name", message }] };
}

export async function removeEventTypeAction(name: string) {
  return act(deleteEventType, { name });
}
