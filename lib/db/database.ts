import { PgDatabase, PgDialect } from "drizzle-orm/pg-core";
import { type PostgresJsQueryResultHKT, PostgresJsSession } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { standardUrl } from "./connection-string.ts";

/**
 * A pool or a transaction. A query is sent when it is awaited, or at once by `.execute()`; functions whose statements
 * are pipelined with others' use that, so that they run in the order of the calls.
 */
export type Sql = postgres.ISql;

export type Pool = postgres.Sql;

/** Drizzle and plain SQL over the same pool, or the same transaction. Plain SQL's columns come back in camelCase. */
export type Database = Omit<PgDatabase<PostgresJsQueryResultHKT>, "transaction"> & { sql: Pool };

const dialect = new PgDialect({ casing: "snake_case" });
const uuidOid = 2950;

// Not `drizzle(sql)`, which switches off the client's own handling of times and JSON.
function withDrizzle(sql: Pool): Database {
  const session = new PostgresJsSession(sql, dialect, undefined);
  return Object.assign(new PgDatabase<PostgresJsQueryResultHKT>(dialect, session, undefined), { sql });
}

/** Opens no connection until the first query. The defaults also work through a pooler in transaction mode. */
export function connect(url: string, options: postgres.Options<Record<string, postgres.PostgresType>> = {}): Database {
  const sql = postgres(standardUrl(url), {
    max: 10,
    prepare: false,
    // A query that waits for a lock would hold up everything pipelined behind it.
    max_pipeline: 1,
    connect_timeout: 4,
    queue_timeout: 4,
    // Silence after a cancel request means that the connection is dead.
    cancel_timeout: 1,
    idle_timeout: 60,
    backoff: (attempt) => Math.min(0.05 * 2 ** attempt, 1),
    fetch_types: false,
    onnotice: () => {},
    transform: { column: { from: postgres.toCamel } },
    types: { id: { to: uuidOid, from: [], serialize: (id: string) => id.slice(id.indexOf("_") + 1), parse: String } },
    ...options,
    connection: { application_name: "hookwell", ...options.connection },
  });
  return withDrizzle(sql);
}

export async function transaction<Result>(db: Database, run: (tx: Database) => Promise<Result>): Promise<Result> {
  let result: Result | undefined;
  // The locking here relies on each statement seeing what committed before it, whatever the database's default is.
  await db.sql.begin("isolation level read committed", async (sql) => {
    result = await run(withDrizzle(sql as unknown as Pool));
  });
  return result as Result;
}

/** The row of a statement that always returns exactly one. */
export function onlyRow<Row>(rows: readonly Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("A statement that must return a row returned none.");
  return row;
}
