"use server";

import { fieldsOf } from "@/app/_forms/fields.ts";
import { withJsonFields } from "@/app/_forms/json-fields.ts";
import { act } from "@/app/_server/call.ts";
import { eraseEvent } from "@/lib/events/erase.ts";
import { publishEvent } from "@/lib/events/publish.ts";
import { replayEvent } from "@/lib/events/replay.ts";

/** The data is a `Blob` because React refuses an argument of over a million characters. */
export async function publishEventAction(form: FormData, json: Blob) {
  const { tenantId, type, idempotencyKey, orderingKey } = fieldsOf(form);
  return withJsonFields({ data: await json.text() }, ({ data }) =>
    act(publishEvent, { tenantId, type, data: data ?? undefined, idempotencyKey, orderingKey }),
  );
}

export async function replayEventAction(eventId: string) {
  return act(replayEvent, { eventId });
}

export async function eraseEventAction(eventId: string) {
  return act(eraseEvent, { eventId });
}
