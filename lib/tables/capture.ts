import postgres from "postgres";
import type { Sql } from "../db/database.ts";
import { invalidField, Problem } from "../problem.ts";

export async function installCapture(sql: Sql, sourceId: string): Promise<void> {
  await alterTable(sql, () => sql`select webhooks.install_capture(${sourceId}::uuid)`);
}

export async function removeCapture(sql: Sql, sourceId: string): Promise<void> {
  await alterTable(sql, () => sql`select webhooks.remove_capture(${sourceId}::uuid)`);
}

/** The application's writes queue up behind a statement that waits for the table's lock, so it waits only briefly. */
async function alterTable(sql: Sql, alter: () => Promise<unknown>): Promise<void> {
  await sql`set local lock_timeout = '500ms'`;
  await alter().catch(explainRefusal);
  await sql`set local lock_timeout to default`;
}

export function explainRefusal(error: unknown): never {
  if (!(error instanceof postgres.PostgresError)) throw error;
  if (error.code === "22023" && error.column_name) throw invalidField(error.column_name, error.message);
  if (error.code === "55P03") throw new Problem("invalid_state", "A long transaction is using the table. Try again.");
  throw error;
}
