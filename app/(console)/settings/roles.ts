import type { Role } from "@/lib/access/principal.ts";

export const roleChoices = {
  view: { label: "View", hint: "Reads everything but secrets." },
  manage: { label: "Manage", hint: "Also publishes, edits endpoints, and replays or cancels deliveries." },
  admin: { label: "Admin", hint: "Also handles secrets and API keys, and deletes." },
} satisfies Record<Role, { label: string; hint: string }>;
