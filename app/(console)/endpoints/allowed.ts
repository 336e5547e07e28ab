import { useRouter } from "next/navigation";
import { useUser } from "@/app/_components/user.tsx";
import { paths } from "@/app/paths.ts";
import type { EndpointActions, Privileges } from "@/components/endpoints/actions.ts";
import { can, isInstanceAdmin } from "@/lib/access/principal.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import {
  deleteEndpointAction,
  pauseEndpointAction,
  resumeEndpointAction,
  revealSecretAction,
  revokeSecretAction,
  rotateSecretAction,
  testEndpointAction,
  updateEndpointAction,
} from "./actions.ts";
import { maySeeSecrets } from "./secret-access.ts";

export function usePrivileges(): Privileges {
  const user = useUser();
  return { isAdmin: can(user, "webhooks.admin"), isInstanceAdmin: isInstanceAdmin(user) };
}

export function useEndpointActions({ tenantId, id: endpointId }: Endpoint): EndpointActions {
  const user = useUser();
  const router = useRouter();
  const ref = { tenantId, endpointId };

  const toManage: EndpointActions = {
    update: (form) => updateEndpointAction(ref, form),
    test: (type, data) => testEndpointAction(ref, type, data),
    pause: () => pauseEndpointAction(ref),
    resume: (form) => resumeEndpointAction(ref, form),
  };
  const toAdminister: EndpointActions = {
    rotate: (form) => rotateSecretAction(ref, form),
    reveal: maySeeSecrets(user, tenantId) ? (secretId) => revealSecretAction(ref, secretId) : undefined,
    revoke: (secretId) => revokeSecretAction(ref, secretId),
    async remove() {
      const result = await deleteEndpointAction(ref);
      if (result.ok) router.replace(paths.endpoints(tenantId));
      return result;
    },
  };
  return { ...(can(user, "webhooks.manage") && toManage), ...(can(user, "webhooks.admin") && toAdminister) };
}
