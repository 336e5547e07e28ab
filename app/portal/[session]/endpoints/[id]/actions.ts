import { useRouter } from "next/navigation";
import { overlapOf, withSettings } from "@/app/_forms/endpoint.ts";
import { fieldsOf } from "@/app/_forms/fields.ts";
import { generatedSecretOf } from "@/app/portal/_parts/customer.ts";
import { usePortal } from "@/app/portal/_session/use-portal.ts";
import type { EndpointActions } from "@/components/endpoints/actions.ts";

export function useEndpointActions(endpointId: string): EndpointActions {
  const { call, paths, mayManage } = usePortal();
  const router = useRouter();
  if (!mayManage) return {};
  return {
    update: (form) => withSettings(form, (settings) => call("updateEndpoint", { ...settings, endpointId })),
    test: (type) => call("sendTestEvent", { endpointId, type }),
    pause: () => call("pauseEndpoint", { endpointId }),
    resume: (form) => call("resumeEndpoint", { endpointId, backlog: fieldsOf(form).backlog }),
    rotate: (form) => call("rotateSecret", { endpointId, ...generatedSecretOf(form), overlapSeconds: overlapOf(form) }),
    reveal: (secretId) => call("revealSecret", { endpointId, secretId }),
    async remove() {
      const result = await call("deleteEndpoint", { endpointId });
      if (result.ok) router.replace(paths.endpoints);
      return result;
    },
  };
}
