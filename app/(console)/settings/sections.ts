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
  { slug: "tenants", label: "Tenants", operation: listTenants },
  { slug: "event-types", label: "Event types", operation: listEventTypes },
  { slug: "sources", label: "Sources", operation: listSources },
  { slug: "api-keys", label: "API keys", operation: listApiKeys },
  { slug: "users", label: "Users", operation: listUsers },
  { slug: "audit", label: "Audit log", operation: listAuditEntries },
  { slug: "sending", label: "Sending", operation: pauseSending },
];

export function settingsSectionsFor(principal: Principal) {
  return sections
    .filter(({ operation }) => isAllowed(principal, operation))
    .map(({ slug, label }) => ({ slug, label }));
}
