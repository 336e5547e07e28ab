import { setTimeout as sleep } from "node:timers/promises";
import { joinedArray } from "../db/columns.ts";
import type { Sql } from "../db/database.ts";
import { errorCode } from "../db/errors.ts";
import { waitPatiently } from "../db/patience.ts";
import { Problem } from "../problem.ts";
import type { NewEvent, Outcome } from "./new-event.ts";

/** Far longer than the largest statement takes. Past it, the connection is likely dead, and holds up every publish. */
const publishLimitMs = 10_000;

/** One statement, with an outcome for each event in the order given. It waits only briefly for a lock. */
export async function insertEvents(sql: Sql, events: readonly NewEvent[]): Promise<Outcome[]> {
  const column = (read: (event: NewEvent) => string | null | undefined) => events.map((event) => read(event) ?? null);
  const statement = sql<Outcome[]>`
    select id, outcome from webhooks.publish_each(
      ${column((event) => event.tenantId)}::text[], ${column((event) => event.type)}::text[],
      ${joinedArray(
        sql,
        column((event) => event.data.text),
      )}, ${column((event) => event.idempotencyKey)}::text[],
      ${column((event) => event.orderingKey)}::text[], ${column((event) => event.endpointId)}::uuid[],
      ${column((event) => event.sourceId)}::uuid[], ${column((event) => event.traceparent)}::text[])`;
  // If cancelling fails, the statement does too.
  return await statement.finally(waitPatiently(publishLimitMs, () => statement.cancel().catch(() => {})));
}

/** A lock timeout and a deadlock. Both leave nothing behind. */
const blockedCodes = new Set<string | undefined>(["55P03", "40P01"]);

/** About five seconds in all. */
const maxTries = 20;
const longestPauseMs = 300;

/**
 * Repeats `write` while another transaction is in its way. Between tries it holds no connection and no key, so a blocked
 * request starves nobody, and of two batches that want each other's keys the random pause lets one through.
 */
export async function retryWhileBlocked<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let tries = 0; tries < maxTries; tries++) {
    try {
      return await write();
    } catch (error) {
      if (!blockedCodes.has(errorCode(error))) throw error;
      await sleep(Math.random() * longestPauseMs);
    }
  }
  throw new Problem(
    "database_unavailable",
    "Nothing was published: an open transaction is in the way, most likely with the same idempotency key. Try again.",
  );
}
