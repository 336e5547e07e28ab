import { connect, type Database } from "../lib/db/database.ts";
import type { Settings } from "../lib/settings.ts";

/** The pool for routing, delivering and watching: one connection each, and two for what they do on the side. */
export function connectEngine({ directDatabaseUrl, leaseSeconds }: Settings): Database {
  return connect(directDatabaseUrl, {
    max: 5,
    prepare: true,
    max_pipeline: 100,
    // Ends the wait on a connection that has gone silent.
    query_timeout: Math.max(leaseSeconds, 15),
    connection: {
      application_name: "hookwell worker",
      // A frozen worker must let go of its locks before its lease runs out.
      idle_in_transaction_session_timeout: leaseSeconds * 750,
      default_transaction_isolation: "read committed",
      // The tables of waiting work go from empty to millions of rows and back faster than their statistics can follow.
      // Every statement here is written as look-ups by key, and these settings keep the planner to that.
      plan_cache_mode: "force_generic_plan",
      enable_seqscan: "off",
      enable_bitmapscan: "off",
      enable_hashjoin: "off",
      enable_mergejoin: "off",
      jit: "off",
      max_parallel_workers_per_gather: "0",
    },
  });
}
