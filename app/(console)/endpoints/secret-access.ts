import { isInstanceAdmin, type Principal } from "@/lib/access/principal.ts";

/** The `system` tenant's secrets are kept even from its own admins. */
export function maySeeSecrets(user: Principal, tenantId: string | undefined): boolean {
  return tenantId !== "system" || isInstanceAdmin(user);
}
