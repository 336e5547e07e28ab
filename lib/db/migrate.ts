import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { Logger, runMigrations } from "graphile-worker";
import { packageRoot } from "../package-root.ts";
import { SetupError } from "../problem.ts";
import { connect, onlyRow, type Pool, type Sql } from "./database.ts";
import { errorCode } from "./errors.ts";
import { graphileUrl } from "./graphile-url.ts";
import { appliedMigrations, jobsSchema } from "./schema-version.ts";

/** A lock timeout and a deadlock. */
const blockedCodes = new Set<string | undefined>(["55P03", "40P01"]);
const insufficientPrivilege = "42501";
const pauseMs = 500;

interface MigrateOptions {
  /** The SQL of every migration, oldest first. */
  migrations?: string[];
  /** For each migration. The default comes to about a minute. */
  maxTries?: number;
}

export function readMigrations(): string[] {
  return readMigrationFiles({ migrationsFolder: join(packageRoot, "drizzle") }).map(({ sql }) => sql.join("\n"));
}

/** Applies what is missing. Safe to repeat, and to run from several processes at once. */
export async function migrate(
  databaseUrl: string,
  { migrations = readMigrations(), maxTries = 100 }: MigrateOptions = {},
): Promise<void> {
  const { sql } = connect(databaseUrl, { max: 2, idle_timeout: 0, max_lifetime: null });
  try {
    await requireSuitableServer(sql);
    await exclusively(sql, async () => {
      const connectionString = await graphileUrl(databaseUrl);
      await runMigrations({ connectionString, schema: jobsSchema, logger: new Logger(() => () => {}) });
      // Graphile Worker draws from this 32-bit sequence for every job, and could add none once it ran out.
      await apply(sql, `alter table ${jobsSchema}._private_tasks alter column id set cycle`, maxTries);
      for (const [index, statements] of [...migrations.entries()].slice(await appliedMigrations(sql))) {
        await apply(sql, `${statements}\n; insert into webhooks.migration (number) values (${index + 1})`, maxTries);
      }
    });
  } catch (error) {
    throw explained(error);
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

/** The lock belongs to a transaction, because a pooler would hand a session's lock on to its next client. */
async function exclusively(sql: Pool, run: () => Promise<void>): Promise<void> {
  await sql.begin("isolation level read committed", async (holder) => {
    await holder`
      set local statement_timeout = 0; set local lock_timeout = 0; set local idle_in_transaction_session_timeout = 0;
      select pg_advisory_xact_lock(hashtext('webhooks.migrate'))`.simple();
    await run();
  });
}

/** The application's publishing queues up behind DDL that waits for a lock, so wait briefly and try again instead. */
async function apply(sql: Pool, statements: string, maxTries: number): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await sql.begin(async (tx) => {
        await tx.unsafe(`set local lock_timeout = '200ms'; set local statement_timeout = 0; ${statements}`).simple();
      });
      return;
    } catch (error) {
      if (!blockedCodes.has(errorCode(error)) || tries === maxTries) throw error;
      await sleep(pauseMs);
    }
  }
}

function explained(error: unknown): unknown {
  if (blockedCodes.has(errorCode(error))) {
    return new SetupError(
      "A long transaction holds a lock on Hookwell's tables, so a migration was not applied. " +
        "Find it in pg_stat_activity, let it end, and run: hookwell migrate",
    );
  }
  if (errorCode(error) !== insufficientPrivilege) return error;
  return new SetupError(
    `Cannot migrate: ${(error as Error).message}. The role needs CREATE on the database, and must own Hookwell's schemas.`,
  );
}
