"use client";

import { ResumeDialog } from "@/components/endpoints/dialogs.tsx";
import type { TroubledEndpoint } from "@/lib/stats/attention.ts";
import { resumeEndpointAction } from "./actions.ts";

export function ResumeEndpointDialog({ tenantId, endpointId, name, waiting }: TroubledEndpoint) {
  const resume = (form: FormData) => resumeEndpointAction({ tenantId, endpointId }, form);
  return <ResumeDialog name={name} waiting={waiting} resume={resume} />;
}
