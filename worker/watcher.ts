import { setTimeout as sleep } from "node:timers/promises";
import { onlyRow, type Sql } from "../lib/db/database.ts";
import type { Log } from "../lib/log.ts";

const busyIntervalMs = 4;
const idleIntervalMs = 100;

export interface DueWork {
  events: boolean;
  lanes: boolean;
  bulkOperations: boolean;
  tallies: boolean;
  alerts: boolean;
  lapsedWorkers: boolean;
}

interface WatcherOptions {
  sql: Sql;
  log: Log;
  workerId(): string;
  onDue(work: DueWork): Promise<void>;
}

/**
 * Asks whether anything is due, often after recent work and seldom when idle. Polling costs the worker a little, where
 * a notification would cost every publishing transaction more than half of its commit rate.
 */
export async function watch({ sql, log, workerId, onDue }: WatcherOptions, signal: AbortSignal): Promise<void> {
  let lastBusyAt = Number.NEGATIVE_INFINITY;
  let isConnected = true;
  while (!signal.aborted) {
    try {
      const work = await findDueWork(sql, workerId());
      if (work.events || work.lanes) lastBusyAt = performance.now();
      if (!isConnected) log.info("The database is back");
      isConnected = true;
      await onDue(work);
    } catch (error) {
      if (isConnected) log.error({ error }, "Lost the database; waiting for it");
      isConnected = false;
    }
    const quietForMs = performance.now() - lastBusyAt;
    await sleep(Math.min(Math.max(quietForMs / 4, busyIntervalMs), idleIntervalMs));
  }
}

async function findDueWork(sql: Sql, workerId: string): Promise<DueWork> {
  // Each `order by` pins the look-up to an index, which remembers the dead rows that it has stepped over.
  const rows = await sql<DueWork[]>`
    select
      (select true from webhooks.outbox order by tenant_id limit 1) is not null as events,
      exists (select from webhooks.lane where worker_id is null and due_at <= webhooks.now())
        or exists (select from webhooks.lane where worker_id = ${workerId} and due_at <= webhooks.now()) as lanes,
      exists (select from webhooks.bulk_operation where status = 'running') as bulk_operations,
      (select created_at from webhooks.tally order by id limit 1) < webhooks.now() - interval '1 second' is true
        as tallies,
      exists (select from webhooks.pending_alert where occurrences > 0 and send_at <= webhooks.now()) as alerts,
      exists (select from webhooks.worker where expires_at < now() and id <> ${workerId}) as lapsed_workers`;
  return onlyRow(rows);
}
