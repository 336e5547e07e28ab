import type { Principal } from "@/lib/access/principal.ts";
import { listApiKeys } from "@/lib/api-keys/list.ts";
import { listAuditEntries } from "@/lib/audit/list.ts";
import { listEventTypes } from "@/lib/event-types/read.ts";
import { pauseSending } from "@/lib/instance/sending.ts";
import { isAllowed } from "@/lib/operation.ts";
import { listSources } from "@/lib/sources/read.ts";
import { listTenants } from "@/lib/tenants/read.ts";
import { listUsers } from "@/lib/users/manage.ts";

/** Each is shown to those who may call the main operation of its page. */
const sections = [
  { slug: "tenants", label: "Tenants", list: listTenants },
  { slug: "event-types", label: "Event types", list: listEventTypes },
  { slug: "sources", label: "Sources", list: listSources },
  { slug: "api-keys", label: "API keys", list: listApiKeys },
  { slug: "users", label: "Users", list: listUsers },
  { slug: "audit", label: "Audit log", list: listAuditEntries },
  { slug: "sending", label: "Sending", list: pauseSending },
];

export function settingsSectionsFor(principal: Principal) {
  return sections.filter(({ list }) => isAllowed(principal, list)).map(({ slug, label }) => ({ slug, label }));
}
