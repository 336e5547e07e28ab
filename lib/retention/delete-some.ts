import type { Sql } from "../db/database.ts";
import type { Fragment } from "../db/fragments.ts";

/** Few enough that the locks which a batch holds do not delay live traffic. */
export const rowsPerBatch = 500;

/** Deletes one batch of a table's rows, and says whether there were any. */
export async function deleteSome(sql: Sql, table: string, condition: Fragment): Promise<boolean> {
  const { count } = await sql`
    delete from webhooks.${sql(table)}
    where ctid = any (array(select ctid from webhooks.${sql(table)} where ${condition} limit ${rowsPerBatch}))`;
  return count > 0;
}
