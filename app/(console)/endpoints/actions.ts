"use server";

import { overlapOf, secretChoiceOf, withSettings } from "@/app/_forms/endpoint.ts";
import { fieldsOf } from "@/app/_forms/fields.ts";
import { withJsonFields } from "@/app/_forms/json-fields.ts";
import { act, currentUser } from "@/app/_server/call.ts";
import { splitWords } from "@/components/lists.ts";
import { refusalAt } from "@/components/ui/result.ts";
import { replayEvents } from "@/lib/bulk/start.ts";
import { createEndpoint } from "@/lib/endpoints/create.ts";
import { deleteEndpoint } from "@/lib/endpoints/delete.ts";
import type { EndpointRef } from "@/lib/endpoints/lock.ts";
import { pauseEndpoint, resumeEndpoint } from "@/lib/endpoints/pause.ts";
import { updateEndpoint } from "@/lib/endpoints/update.ts";
import { sendTestEvent } from "@/lib/events/send-test.ts";
import { revealSecret } from "@/lib/secrets/read.ts";
import { revokeSecret } from "@/lib/secrets/revoke.ts";
import { rotateSecret } from "@/lib/secrets/rotate.ts";
import { maySeeSecrets } from "./secret-access.ts";

/** Asks for the new secret wherever it may be shown, since the receiver needs it next. */
async function chooseSecret(tenantId: string | undefined, form: FormData) {
  const choice = secretChoiceOf(form);
  const user = await currentUser();
  const maySee = user !== null && maySeeSecrets(user, tenantId?.trim());
  return { ...choice, returnSecret: maySee && !choice.secretEnvironmentVariable && choice.signatureKind !== "v1a" };
}

export async function createEndpointAction(form: FormData) {
  const { tenantId, kind, eventTypes } = fieldsOf(form);
  const secret = await chooseSecret(tenantId, form);
  const result = await withSettings(form, (settings) =>
    act(createEndpoint, { ...settings, ...secret, tenantId, kind, eventTypes: eventTypes && splitWords(eventTypes) }),
  );
  if (result.ok || result.status !== 404) return result;
  return refusalAt("tenantId", "There is no such tenant.", 404);
}

export async function updateEndpointAction(ref: EndpointRef, form: FormData) {
  return withSettings(form, (settings) => act(updateEndpoint, { ...settings, ...ref }));
}

export async function testEndpointAction(ref: EndpointRef, type: string, data: string) {
  return withJsonFields({ data }, ({ data }) => act(sendTestEvent, { ...ref, type, data: data ?? undefined }));
}

export async function pauseEndpointAction(ref: EndpointRef) {
  return act(pauseEndpoint, ref);
}

export async function resumeEndpointAction(ref: EndpointRef, form: FormData) {
  return act(resumeEndpoint, { ...ref, backlog: fieldsOf(form).backlog });
}

export async function deleteEndpointAction(ref: EndpointRef) {
  return act(deleteEndpoint, ref);
}

export async function rotateSecretAction(ref: EndpointRef, form: FormData) {
  return act(rotateSecret, { ...ref, ...(await chooseSecret(ref.tenantId, form)), overlapSeconds: overlapOf(form) });
}

export async function revealSecretAction(ref: EndpointRef, secretId: string) {
  return act(revealSecret, { ...ref, secretId });
}

export async function revokeSecretAction(ref: EndpointRef, secretId: string) {
  return act(revokeSecret, { ...ref, secretId });
}

export async function backfillAction(ref: EndpointRef, replay: { since: string; type?: string; dryRun?: boolean }) {
  return act(replayEvents, { ...replay, ...ref });
}
