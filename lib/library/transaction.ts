import { entityKind, sql } from "drizzle-orm";
import { driverError, errorCode } from "../db/errors.ts";
import { invalidField } from "../problem.ts";

// Described by shape, so that the application's own versions of these packages fit, and none has to be installed.

interface DrizzleTransaction {
  execute(statement: never): PromiseLike<unknown>;
  select: unknown;
}

interface PostgresJsTransaction {
  unsafe(text: string, parameters: never[], options: { prepare: boolean }): PromiseLike<unknown>;
}

interface PgClient {
  query(text: string, parameters: never[]): PromiseLike<unknown>;
}

/** A Drizzle or postgres.js transaction, or a `pg` client that has begun one. */
export type Transaction = DrizzleTransaction | PostgresJsTransaction | PgClient;

/** A statement that any of the drivers can run. Drizzle's `sql` could say the same, at several times the cost. */
export function statement(parts: TemplateStringsArray, ...values: (string | null)[]) {
  return { parts, values };
}

type Statement = ReturnType<typeof statement>;

/** Returns the only row's values by position, because the caller's client may rename columns. */
export async function selectValues(tx: Transaction, selection: Statement): Promise<unknown[]> {
  const pending = execute(tx, selection);
  try {
    const result = (await pending) as object[] | { rows: object[] };
    return (Array.isArray(result) ? result : result.rows).flatMap(Object.values);
  } catch (error) {
    throw withoutPayload(error);
  }
}

function execute(tx: Transaction, { parts, values }: Statement): PromiseLike<unknown> {
  if (lacksTransactions(tx)) {
    throw invalidField(
      "tx",
      "This driver has no transactions, so the event could not roll back with your write. Use a driver that holds a " +
        "connection, such as pg, postgres.js or Neon's Pool, or leave tx out to publish at once.",
    );
  }
  if (hasMethod(tx, "execute") && hasMethod(tx, "select"))
    return (tx as DrizzleTransaction).execute(sql(parts, ...values) as never);
  const text = parts.reduce((before, part, index) => `${before}$${index}${part}`);
  // A client that is set not to prepare statements, for a pooler's sake, ignores the option.
  if (hasMethod(tx, "unsafe")) return (tx as PostgresJsTransaction).unsafe(text, values as never[], { prepare: true });
  if (hasMethod(tx, "query")) return (tx as PgClient).query(text, values as never[]);
  throw invalidField(
    "tx",
    "Must be a transaction of Drizzle, postgres.js or pg. From any other client, call webhooks.emit.",
  );
}

/** Drizzle's drivers that send each statement as an HTTP request of its own. */
const drizzleOverHttp = new Set(["NeonHttpDatabase", "NetlifyDbDatabase", "XataHttpDatabase", "PgRemoteDatabase"]);

function lacksTransactions(tx: Transaction): boolean {
  // What `neon()` returns looks like postgres.js, but its `transaction` only sends a fixed list of statements.
  if (typeof tx === "function") return hasMethod(tx, "transaction");
  return drizzleOverHttp.has(Object(tx).constructor?.[entityKind]);
}

function hasMethod(value: unknown, name: string): boolean {
  return typeof Object(value)[name] === "function";
}

const notMigrated = "Run `hookwell migrate` on this database.";

const remedies: Record<string, string> = {
  "3F000": notMigrated,
  "42883": notMigrated,
  "42501": "As Hookwell's owner, run: select webhooks.allow_publishing('<this role>').",
};

/** Drivers attach a statement's parameters to their errors. The code stays, since callers retry transactions by it. */
function withoutPayload(error: unknown): Error {
  const cause = driverError(error);
  const code = errorCode(cause);
  const reason = (cause instanceof Error && cause.message) || code;
  const message = `Hookwell could not publish the event: ${reason}. ${remedies[code ?? ""] ?? ""}`;
  return Object.assign(new Error(message.trim()), { code });
}
