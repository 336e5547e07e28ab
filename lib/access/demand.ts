import { Problem } from "../problem.ts";
import { can, isInstanceAdmin, type Principal } from "./principal.ts";

// For a part of an operation that needs more than the operation's own permission.

export function demandAdmin(principal: Principal, doing: string): void {
  if (!can(principal, "webhooks.admin")) throw new Problem("forbidden", `${doing} needs webhooks.admin.`);
}

export function demandInstanceAdmin(principal: Principal, doing: string): void {
  if (isInstanceAdmin(principal)) return;
  throw new Problem("forbidden", `${doing} needs webhooks.admin on the whole instance.`);
}
