import journal from "../../drizzle/meta/_journal.json" with { type: "json" };
import { onlyRow, type Sql } from "./database.ts";

/** Graphile Worker gets a schema of its own, since the application may run one too. */
export const jobsSchema = "webhooks_jobs";

export const requiredMigrations: number = journal.entries.length;

export async function appliedMigrations(sql: Sql): Promise<number> {
  const [journalTable] = await sql`select from pg_class where oid = to_regclass('webhooks.migration')`;
  if (!journalTable) return 0;
  return onlyRow(await sql<{ count: number }[]>`select count(*)::int from webhooks.migration`).count;
}
