import type { Sql } from "../db/database.ts";

/** A source's events can be any tenant's, so every routing table is out of date. */
export async function invalidateRouting(sql: Sql): Promise<void> {
  await sql`
    update webhooks.tenant set routing_version = routing_version + 1
    where id in (select id from webhooks.tenant order by id for no key update)`;
}
