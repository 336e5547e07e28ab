import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Log } from "../lib/log.ts";

/** Graphile Worker's statements take milliseconds. */
const silenceLimitMs = 10_000;

/**
 * Connections for Graphile Worker, whose own pool would wait for ever on one that has gone silent. When one does, all
 * are closed: they took the same way to the database, and the one that listens for jobs cannot tell by itself.
 */
export function createJobPool(connectionString: string, max: number, log: Log): pg.Pool {
  const pool = new pg.Pool({ connectionString, max, connectionTimeoutMillis: silenceLimitMs });
  const deadlines = new Map<pg.PoolClient, NodeJS.Timeout>();

  function closeAllUnlessListening(overdue: pg.PoolClient): void {
    if (overdue.listenerCount("notification") > 0) return;
    log.warn("The job runner's connection went silent; connecting again");
    for (const client of deadlines.keys()) client.connection.stream.destroy();
  }

  pool.on("acquire", (client) => {
    deadlines.set(client, setTimeout(closeAllUnlessListening, silenceLimitMs, client).unref());
  });
  pool.on("release", (_error, client) => clearTimeout(deadlines.get(client)));
  pool.on("remove", (client) => deadlines.delete(client));
  // The statement that meets a broken connection reports it. With no listener, the event would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  pool.on("error", () => {});
  return pool;
}

/** An ended pool strands whoever waits for a connection, as the statement that releases the last job may. */
export async function endWhenServed(pool: pg.Pool): Promise<void> {
  do await sleep(10);
  while (pool.waitingCount > 0);
  await pool.end();
}
