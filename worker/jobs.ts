import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, parseCronItems, run, type WorkerEvents } from "graphile-worker";
import type { Sql } from "../lib/db/database.ts";
import { jobsSchema } from "../lib/db/schema-version.ts";
import type { Log } from "../lib/log.ts";
import type { Duty } from "./duty.ts";
import { createJobPool, endWhenServed } from "./job-pool.ts";

/** Long enough for an idle process to take the job; if none does, another is added. */
const addAgainAfterMs = 250;

/** After database errors, Graphile Worker's cron backs off for up to a minute, and stopping would wait that out. */
const runnerStopLimitMs = 5000;

export interface CronJob {
  name: string;
  /** In crontab's notation. */
  schedule: string;
  run(signal: AbortSignal): Promise<void>;
}

interface JobsOptions {
  databaseUrl: string;
  sql: Sql;
  log: Log;
  duties: Duty[];
  cronJobs: CronJob[];
}

/** Runs duties and cron jobs on Graphile Worker. A process runs one job of a kind, so a further one goes elsewhere. */
export class Jobs {
  readonly #options: JobsOptions;
  readonly #addedAt = new Map<Duty, number>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  readonly #supervising: Promise<void>;

  constructor(options: JobsOptions) {
    this.#options = options;
    this.#supervising = this.#supervise();
  }

  /** Wakes the duty if this process is running it, and adds a job for it otherwise. */
  request(duty: Duty): void {
    const { sql, log } = this.#options;
    duty.wake();
    const addedRecently = performance.now() - (this.#addedAt.get(duty) ?? -addAgainAfterMs) < addAgainAfterMs;
    if (duty.isRunning || addedRecently || this.#stopping.signal.aborted) return;
    this.#addedAt.set(duty, performance.now());
    sql`
      select from ${sql(jobsSchema)}.add_job(
        ${duty.name}, job_key => ${duty.name}, flags => ${[duty.name]}::text[], max_attempts => 1)`.catch((error) =>
      log.warn({ error, duty: duty.name }, "Could not add a job"),
    );
  }

  /** Returns once every job has finished its current batch. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#supervising;
  }

  /** Graphile Worker does not replace a worker that has failed, so start afresh then. */
  async #supervise(): Promise<void> {
    const { signal } = this.#stopping;
    if (!process.listeners("unhandledRejection").includes(forgiveUnreleasedJob)) {
      process.on("unhandledRejection", forgiveUnreleasedJob);
    }
    while (!signal.aborted) {
      await this.#runUntilBroken().catch((error) => this.#options.log.error({ error }, "The job runner failed"));
      await sleep(1000, undefined, { signal }).catch(() => {});
    }
  }

  async #runUntilBroken(): Promise<void> {
    const { databaseUrl, log, duties, cronJobs } = this.#options;
    const events: WorkerEvents = new EventEmitter();
    const ending = new AbortController();
    const end = () => ending.abort();
    const ended = once(ending.signal, "abort");
    events.once("worker:fatalError", end);
    this.#stopping.signal.addEventListener("abort", end, { signal: ending.signal });

    const tasks = [...duties, ...cronJobs];
    const pgPool = createJobPool(databaseUrl, tasks.length, log);
    try {
      const runner = await run({
        pgPool,
        schema: jobsSchema,
        concurrency: tasks.length,
        noHandleSignals: true,
        events,
        logger: new Logger(() => (level, message) => log[level === "error" ? "warn" : "debug"](message)),
        forbiddenFlags: () => duties.filter((duty) => duty.isRunning).map((duty) => duty.name),
        taskList: Object.fromEntries(tasks.map((task) => [task.name, () => this.#runAlone(task, ending.signal)])),
        parsedCronItems: parseCronItems(
          cronJobs.map(({ name, schedule }) => ({
            task: name,
            match: schedule,
            options: { maxAttempts: 1, jobKey: name },
          })),
        ),
      });
      events.once("stop", end);
      await ended;
      // Rejects if the runner has already stopped by itself.
      const stopped = runner
        .stop()
        .catch(() => {})
        .then(() => runner.promise);
      await Promise.all([
        Promise.race([stopped, sleep(runnerStopLimitMs, undefined, { ref: false })]),
        Promise.allSettled(this.#running.values()),
      ]);
    } finally {
      end();
      void endWhenServed(pgPool);
    }
  }

  /** Cron adds a job even while the last one is running, and those of a long erasure would take every slot. */
  async #runAlone(task: Duty | CronJob, signal: AbortSignal): Promise<void> {
    if (this.#running.has(task.name)) return;
    const running = task.run(signal).finally(() => this.#running.delete(task.name));
    this.#running.set(task.name, running);
    await running;
  }
}

/**
 * Graphile Worker does not await the statement that releases a job, so a job that ends while the database is away would
 * end the process. It only stays locked, which costs nothing. Any other rejection is as fatal as ever.
 */
function forgiveUnreleasedJob(reason: unknown): void {
  if (!(reason instanceof Error && /\bbatch(Complete|Fail)Jobs\b/.test(reason.stack ?? ""))) throw reason;
}

/** Graphile Worker keeps a failed job for ever, and a killed process's too once it has unlocked it. */
export async function removeDeadJobs(sql: Sql): Promise<void> {
  await sql`
    select from ${sql(jobsSchema)}.complete_jobs(array(
      select id from ${sql(jobsSchema)}.jobs where attempts >= max_attempts and locked_at is null))`;
}
