import type { Principal } from "@/lib/access/principal.ts";
import { isAllowed } from "@/lib/operation.ts";
import { listUsers } from "@/lib/users/manage.ts";

/** Each is shown to those who may call the operation that its page lists. */
const sections = [{ slug: "users", label: "Users", list: listUsers }];

export function settingsSectionsFor(principal: Principal) {
  return sections.filter(({ list }) => isAllowed(principal, list)).map(({ slug, label }) => ({ slug, label }));
}
