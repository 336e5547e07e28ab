import type { Sql } from "../db/database.ts";
import type { EndpointTally } from "./counters.ts";

/** Call it in the transaction that writes what the entries count. `foldTallies` takes them from there. */
export async function addTally(sql: Sql, entries: EndpointTally[]): Promise<void> {
  await sql`insert into webhooks.tally (entries) values (${JSON.stringify(entries)})`.execute();
}
