export const roles = ["view", "manage", "admin"] as const;

export type Role = (typeof roles)[number];

/** Each role holds the permission of its name and those before it. */
export type Permission = `webhooks.${Role}`;

/** Who is acting. */
export interface Principal {
  role: Role;
  /** Null for the whole instance. */
  tenantId: string | null;
  /** How the audit log names it, such as `user:ops@example.com` or `api-key:key_…`. */
  actor: string;
  /** A customer in the portal, who may call only `portalOperations`. */
  isPortal?: boolean;
}

export function can(principal: Pick<Principal, "role">, permission: Permission): boolean {
  return roles.slice(0, roles.indexOf(principal.role) + 1).some((role) => `webhooks.${role}` === permission);
}

export function isInstanceAdmin(principal: Pick<Principal, "role" | "tenantId">): boolean {
  return principal.role === "admin" && principal.tenantId === null;
}
