"use server";

import { withJsonFields } from "@/app/_forms/json-fields.ts";
import { act } from "@/app/_server/call.ts";
import { refusalAt } from "@/components/ui/result.ts";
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
  return refusalAt("name", "Is registered already. Open it from the list to change it.", 409);
}

export async function removeEventTypeAction(name: string) {
  return act(deleteEventType, { name });
}
