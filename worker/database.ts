import { parametersOf, withParameters } from "../lib/db/connection-string.ts";
import { connect, type Database, type Sql } from "../lib/db/database.ts";
import { errorCode } from "../lib/db/errors.ts";
import { explainConnectionFailure } from "../lib/instance/check.ts";
import { SetupError } from "../lib/problem.ts";
import type { Settings } from "../lib/settings.ts";

/** The pool for routing, delivering and watching: one connection each, and two for what they do on the side. */
export function connectEngine({ directDatabaseUrl, leaseSeconds }: Settings): Database {
  const url = withSessionSettings(directDatabaseUrl, {
    // A frozen worker must let go of its locks before its lease runs out.
    idle_in_transaction_session_timeout: leaseSeconds * 750,
    default_transaction_isolation: "read\\ committed",
    // The tables of waiting work go from empty to millions of rows and back faster than their statistics can follow.
    // Every statement here is written as look-ups by key, and these settings keep the planner to that.
    plan_cache_mode: "force_generic_plan",
    enable_seqscan: "off",
    enable_bitmapscan: "off",
    enable_hashjoin: "off",
    enable_mergejoin: "off",
    enable_memoize: "off",
    jit: "off",
    max_parallel_workers_per_gather: 0,
  });
  return connect(url, {
    max: 5,
    prepare: true,
    max_pipeline: 100,
    // Ends the wait on a connection that has gone silent.
    query_timeout: Math.max(leaseSeconds, 15),
    // Shorter, so that the idle connections, which are likely to be as dead, are not each tried in turn.
    idle_timeout: 12,
    connection: { application_name: "hookwell worker" },
  });
}

/** They go in `options`, as libpq sends them, because a provider's proxy may drop other startup parameters. */
function withSessionSettings(url: string, settings: Record<string, string | number>): string {
  const flags = Object.entries(settings).map(([name, value]) => `-c ${name}=${value}`);
  return withParameters(url, { options: [...parametersOf(url).getAll("options"), ...flags].join(" ") });
}

const protocolViolation = "08P01";

/** A pooler either refuses the engine's session settings or silently drops them. */
export async function requireDirectConnection(engine: Sql): Promise<void> {
  const kept = await engine`select where not current_setting('enable_seqscan')::boolean`.catch((error) =>
    errorCode(error) === protocolViolation ? [] : explainConnectionFailure(error),
  );
  if (kept.length > 0) return;
  throw new SetupError(
    "The worker needs a direct connection, and this one goes through a pooler. " +
      "Set DATABASE_URL_UNPOOLED to the address of the database itself.",
  );
}
