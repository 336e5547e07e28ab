import type { Sql } from "../db/database.ts";

/**
 * Makes every process reload the catalogue before it routes an event that is published after this transaction. A change
 * to a row of `source` does the same by itself.
 */
export async function invalidateRouting(sql: Sql): Promise<void> {
  await sql`update webhooks.catalogue set stamp = default`;
}
