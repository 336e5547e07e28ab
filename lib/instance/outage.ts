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
  reject(error: unknown): void;
}

/**
 * Fails the requests that are waiting when the database has gone silent. A plain deadline would not do: a long poll, a
 * test send or a large count may rightly take longer. So once any request is slow, this asks whether the database
 * still answers at all.
 */
export function createOutageGuard(sql: Sql): <Result>(work: Promise<Result>) => Promise<Result> {
  const waiters = new Set<Waiter>();
  let isWatching = false;

  const slowWaiters = () => [...waiters].filter(({ since }) => performance.now() - since >= suspectAfterMs);

  async function watch(): Promise<void> {
    isWatching = true;
    while (waiters.size > 0) {
      await sleep(checkEveryMs, undefined, { ref: false });
      if (slowWaiters().length === 0 || (await answers(sql))) continue;
      for (const waiter of slowWaiters()) {
        waiters.delete(waiter);
        waiter.reject(databaseUnavailable());
      }
    }
    isWatching = false;
  }

  return (work) =>
    new Promise((resolve, reject) => {
      const waiter = { since: performance.now(), reject };
      waiters.add(waiter);
      work.then(resolve, reject).then(() => waiters.delete(waiter));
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
