import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "../db/database.ts";
import { databaseUnavailable } from "../db/errors.ts";
import { waitPatiently } from "../db/patience.ts";

// Together these keep the answer within five seconds.
const suspectAfterMs = 500;
const checkEveryMs = 250;
const probeLimitMs = 3500;

interface Waiter {
  since: number;
  /** Null once the work has ended. */
  reject: ((error: unknown) => void) | null;
}

/**
 * Fails the requests that are waiting when the database has gone silent. A plain deadline would not do: a long poll, a
 * test send or a large count may rightly take longer. So once any request is slow, this asks whether the database
 * still answers at all.
 */
export function createOutageGuard(sql: Sql): <Result>(work: Promise<Result>) => Promise<Result> {
  // Not a `Set`: with entries coming and going this fast, its discarded tables keep finished requests from the collector.
  let waiters: Waiter[] = [];
  let isWatching = false;

  const slowWaiters = () =>
    waiters.filter(({ since, reject }) => reject && performance.now() - since >= suspectAfterMs);

  async function watch(): Promise<void> {
    isWatching = true;
    while (waiters.length > 0) {
      await sleep(checkEveryMs, undefined, { ref: false });
      if (slowWaiters().length > 0 && !(await answers(sql))) {
        for (const waiter of slowWaiters()) {
          waiter.reject?.(databaseUnavailable());
          waiter.reject = null;
        }
      }
      waiters = waiters.filter(({ reject }) => reject);
    }
    isWatching = false;
  }

  return (work) =>
    new Promise((resolve, reject) => {
      const waiter: Waiter = { since: performance.now(), reject };
      waiters.push(waiter);
      work.then(resolve, reject).then(() => {
        waiter.reject = null;
      });
      if (!isWatching) void watch();
    });
}

function answers(sql: Sql): Promise<boolean> {
  const probe = sql`select`;
  return new Promise((resolve) => {
    const stopWaiting = waitPatiently(probeLimitMs, () => {
      resolve(false);
      // This closes the connection if it is dead.
      probe.cancel().catch(() => {});
    });
    probe
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .then(stopWaiting);
  });
}
