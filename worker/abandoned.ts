import type { Sql } from "../lib/db/database.ts";

/** An operation may look up a name, or hash a password, in the middle of its transaction. */
const operationIdleSeconds = 15;

/**
 * Ends Hookwell's own transactions whose process has frozen or been cut off, and says how many. Their locks would keep
 * a tenant's events waiting until the server's TCP gives up, hours later. `idle_in_transaction_session_timeout` misses
 * a backend that is between the messages of one statement, or cannot send its result.
 */
export async function endAbandonedTransactions(sql: Sql, leaseSeconds: number): Promise<number> {
  const { count } = await sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and usename = current_user
      and backend_xid is not null and wait_event in ('ClientRead', 'ClientWrite')
      and state_change < now() - make_interval(secs => case application_name
        when 'hookwell worker' then ${leaseSeconds}::int
        when 'hookwell' then ${operationIdleSeconds}::int end)`;
  return count;
}
