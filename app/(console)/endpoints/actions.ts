"use server";

import { act } from "@/app/_server/call.ts";
import { fieldsOf } from "@/app/_server/inputs.ts";
import { resumeEndpoint } from "@/lib/endpoints/pause.ts";

export async function resumeEndpointAction(tenantId: string, endpointId: string, form: FormData) {
  return act(resumeEndpoint, { tenantId, endpointId, backlog: fieldsOf(form).backlog });
}
