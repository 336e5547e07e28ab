import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { Logger, runMigrations } from "graphile-worker";
import { packageRoot } from "../package-root.ts";
import { SetupError } from "../problem.ts";
import { connect, onlyRow, type Pool, type Sql } from "./database.ts";
import { errorCode } from "./errors.ts";
import { appliedMigrations, jobsSchema } from "./schema-version.ts";

const lockNotAvailable = "55P03";
const maxLockAttempts = 100;

/** Applies what is missing. Safe to repeat, and to run from several processes at once. */
export async function migrate(databaseUrl: string): Promise<void> {
  const { sql } = connect(databaseUrl, { max: 1, idle_timeout: 0, max_lifetime: null });
  try {
    await requireSuitableServer(sql);
    await sql`select pg_advisory_lock(hashtext('webhooks.migrate'))`;
    await migrateJobs(sql, databaseUrl);
    const migrations = readMigrationFiles({ migrationsFolder: join(packageRoot, "drizzle") });
    for (const [index, migration] of [...migrations.entries()].slice(await appliedMigrations(sql))) {
      await apply(sql, index + 1, migration.sql.join("\n"));
    }
  } finally {
    await sql.end();
  }
}

async function requireSuitableServer(sql: Sql): Promise<void> {
  const { version, encoding } = onlyRow(
    await sql<{ version: number; encoding: string }[]>`
      select current_setting('server_version_num')::int as version, current_setting('server_encoding') as encoding`,
  );
  if (version < 140000) throw new SetupError("Hookwell needs PostgreSQL 14 or later.");
  if (encoding !== "UTF8") throw new SetupError(`Hookwell needs a database encoded as UTF8; this one is ${encoding}.`);
}

async function migrateJobs(sql: Sql, connectionString: string): Promise<void> {
  await runMigrations({ connectionString, schema: jobsSchema, logger: new Logger(() => () => {}) });
  // Graphile Worker draws from this 32-bit sequence for every job, and could add none once it ran out.
  await sql`alter table ${sql(jobsSchema)}._private_tasks alter column id set cycle`;
}

/** The application's publishing queues up behind DDL that waits for a lock, so wait briefly and try again instead. */
async function apply(sql: Pool, number: number, statements: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await sql.begin(async (tx) => {
        await tx`set local lock_timeout = '200ms'`;
        await tx.unsafe(statements).simple();
        await tx`insert into webhooks.migration (number) values (${number})`;
      });
      return;
    } catch (error) {
      if (errorCode(error) !== lockNotAvailable || attempt === maxLockAttempts) throw error;
      await sleep(500);
    }
  }
}
