import type { Sql } from "../db/database.ts";

const pastTense: Record<string, string> = {
  create: "created",
  update: "updated",
  delete: "deleted",
  pause: "paused",
  resume: "resumed",
};

interface Change {
  action: string;
  id: string | null;
  tenantId: string | null;
  actor: string;
}

/**
 * Makes a change to an endpoint or a subscription an event of the system tenant, such as `config.endpoint.created`.
 * It names the record and no more, since whoever needs the rest can read it.
 */
export async function announceChange(sql: Sql, { action, id, tenantId, actor }: Change): Promise<void> {
  const [noun, verb = ""] = action.split(".");
  if ((noun !== "endpoint" && noun !== "subscription") || !pastTense[verb]) return;
  await sql`
    select webhooks.append_event(
      'system', ${`config.${noun}.${pastTense[verb]}`}, ${JSON.stringify({ id, tenantId, actor })}, ordering_key => ${id})`;
}
