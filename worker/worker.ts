import { setTimeout as sleep } from "node:timers/promises";
import { publishAlerts } from "../lib/alerts/alerts.ts";
import { runBulkBatch } from "../lib/bulk/run.ts";
import { graphileUrl } from "../lib/db/graphile-url.ts";
import { createSender, type Sender } from "../lib/egress/sender.ts";
import type { Runtime } from "../lib/runtime.ts";
import { foldTallies } from "../lib/stats/fold.ts";
import { endAbandonedTransactions } from "./abandoned.ts";
import { superviseBrokers } from "./brokers/supervise.ts";
import { cronJobs } from "./cron.ts";
import { connectEngine, requireDirectConnection } from "./database.ts";
import { Dispatcher } from "./deliver/dispatcher.ts";
import { Mailbox } from "./deliver/mailbox.ts";
import { Duty } from "./duty.ts";
import { Jobs } from "./jobs.ts";
import { Lease, reapLapsedWorkers } from "./lease.ts";
import { Gathering } from "./route/gathering.ts";
import { Router } from "./route/router.ts";
import { Telemetry } from "./telemetry.ts";
import { type DueWork, watch } from "./watcher.ts";

/** Outlasts a request at the default timeout, and ends before the 30 s after which most platforms kill a process. */
const defaultShutdownGraceMs = 20_000;

const stalledAfterMs = 60_000;
const sweepEveryMs = 2000;

export interface Worker {
  /** Lets requests under way end, records them, and hands the lanes back. */
  stop(): Promise<void>;
  /** False when the worker has lost the database or makes no progress. */
  isHealthy(): boolean;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
}

interface WorkerOptions {
  sender?: Sender;
  shutdownGraceMs?: number;
}

export async function startWorker(runtime: Runtime, options: WorkerOptions = {}): Promise<Worker> {
  const { settings, log } = runtime;
  const { sender = createSender({ proxyUrl: settings.egressProxyUrl }), shutdownGraceMs = defaultShutdownGraceMs } =
    options;
  const { sql } = connectEngine(settings);
  await requireDirectConnection(sql);
  const jobsUrl = await graphileUrl(settings.directDatabaseUrl);
  const lease = new Lease(settings.leaseSeconds);
  await lease.take(sql);
  const telemetry = await Telemetry.start(runtime);

  const router = new Router(runtime, sql);
  await router.prepare();
  const transports = { sender, mailbox: new Mailbox(sql) };
  const dispatcher = new Dispatcher({
    runtime,
    sql,
    lease,
    transports,
    telemetry,
    onResult: () => jobs.request(deliver),
  });
  const deliver = new Duty({ name: "deliver", log, step: () => dispatcher.tick(), isWaiting: () => dispatcher.isBusy });
  const gathering = new Gathering();
  const route = new Duty({
    name: "route",
    log,
    async step() {
      const { events, deliveries, hasMore } = await router.routeBatch();
      if (deliveries > 0) jobs.request(deliver);
      const waitMs = gathering.waitAfter(events, performance.now());
      if (waitMs > 0 && !hasMore) await sleep(waitMs);
      return hasMore;
    },
  });
  const bulk = new Duty({ name: "bulk", log, step: () => runBulkBatch(runtime), restRatio: 1 });
  const fold = new Duty({ name: "fold", log, step: () => foldTallies(runtime.db), restRatio: 10 });
  const alert = new Duty({ name: "alert", log, step: () => publishAlerts(runtime.db.sql) });
  const duties = [route, deliver, bulk, fold, alert];
  const jobs: Jobs = new Jobs({
    databaseUrl: jobsUrl,
    sql,
    log,
    duties,
    cronJobs: cronJobs(runtime),
  });

  let sweptAt = performance.now();
  async function onDue(work: DueWork): Promise<void> {
    if (work.events) jobs.request(route);
    if (work.lanes || dispatcher.needsTick) jobs.request(deliver);
    if (work.bulkOperations) jobs.request(bulk);
    if (work.tallies) jobs.request(fold);
    if (work.alerts) jobs.request(alert);
    if (performance.now() - sweptAt > sweepEveryMs) {
      sweptAt = performance.now();
      const count = await endAbandonedTransactions(sql, settings.leaseSeconds);
      if (count > 0) log.warn({ count }, "Ended transactions that a frozen or unreachable process had left open");
    }
    await lease.keep(sql);
    if (work.lapsedWorkers) await reapLapsedWorkers(sql, lease.id);
  }
  const stopping = new AbortController();
  const watching = watch({ sql, log, workerId: () => lease.id, onDue }, stopping.signal);
  const brokering = superviseBrokers(runtime, stopping.signal);

  async function stop(): Promise<void> {
    stopping.abort();
    dispatcher.drain();
    if (dispatcher.isBusy) log.info("Finishing the requests that are under way");
    await Promise.all([jobs.stop(), watching, brokering]);
    const closeTransports = () => Promise.all([sender.close(), transports.mailbox.close()]);
    const cutOff = setTimeout(closeTransports, shutdownGraceMs);
    try {
      while (dispatcher.isBusy) if (!(await dispatcher.tick())) await sleep(20);
      await lease.giveUp(sql);
    } catch (error) {
      log.error({ error }, "Could not hand back the lanes; other workers will take them when the lease runs out");
    }
    clearTimeout(cutOff);
    await Promise.all([closeTransports(), telemetry.stop(), sql.end({ timeout: 1 })]);
  }

  let stopped: Promise<void> | undefined;
  return {
    stop: () => (stopped ??= stop()),
    metrics: () => telemetry.metrics(),
    isHealthy: () => lease.isValid() && [route, deliver].every((duty) => duty.stalledForMs() < stalledAfterMs),
  };
}
