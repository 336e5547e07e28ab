import { setImmediate } from "node:timers/promises";
import { onlyRow, type Sql } from "../db/database.ts";
import { databaseUnavailable, isUnavailable } from "../db/errors.ts";
import { Problem } from "../problem.ts";
import { insertEvents, retryWhileBlocked } from "./insert.ts";
import { mebibyte, type NewEvent, type Outcome } from "./new-event.ts";

interface Request {
  event: NewEvent;
  bytes: number;
  arrivedAt: number;
  resolve(outcome: Outcome | Promise<Outcome>): void;
  reject(error: unknown): void;
}

/** One statement runs while the other waits for its commit to reach the disk. More would only make each smaller. */
const maxWriters = 2;
const perStatement = { events: 500, bytes: 4 * mebibyte };
const maxUnanswered = { events: 10_000, bytes: 64 * mebibyte };

/** About when the API answers 503 if the database is away. */
const overdueAfterMs = 4000;

/** Publishes that arrive while a statement is under way share the next one. A lone publish goes at once. */
export class PublishMerger {
  readonly #sql: Sql;
  readonly #waiting: Request[] = [];
  readonly #unanswered = { events: 0, bytes: 0 };
  #writers = 0;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Resolves after the commit. */
  publish(event: NewEvent, bytes: number): Promise<Outcome> {
    const write = () =>
      new Promise<Outcome>((resolve, reject) => {
        this.#waiting.push({ event, bytes, arrivedAt: performance.now(), resolve, reject });
        if (this.#writers < maxWriters) void this.#drain();
      });
    return this.admit({ events: 1, bytes }, write);
  }

  /** Runs `write` unless too much is unanswered already, which bounds the memory that a slow database can cost. */
  async admit<Result>({ events, bytes }: typeof maxUnanswered, write: () => Promise<Result>): Promise<Result> {
    const unanswered = this.#unanswered;
    if (unanswered.events + events > maxUnanswered.events || unanswered.bytes + bytes > maxUnanswered.bytes) {
      throw new Problem("rate_limited", "Too many events are waiting for the database. Try again shortly.");
    }
    unanswered.events += events;
    unanswered.bytes += bytes;
    try {
      return await write();
    } finally {
      unanswered.events -= events;
      unanswered.bytes -= bytes;
    }
  }

  async #drain(): Promise<void> {
    this.#writers += 1;
    // Each pause lets the requests that are already on their sockets join.
    for (await setImmediate(); this.#waiting.length > 0; await setImmediate()) await this.#write(this.#takeGroup());
    this.#writers -= 1;
  }

  /** In an outage, their callers have been told to try again, so storing them later would only make duplicates. */
  #refuseOverdue(): void {
    const firstInTime = this.#waiting.findIndex((request) => !isOverdue(request));
    const overdue = this.#waiting.splice(0, firstInTime === -1 ? this.#waiting.length : firstInTime);
    for (const { reject } of overdue) reject(databaseUnavailable());
  }

  #takeGroup(): Request[] {
    let count = 0;
    let bytes = 0;
    for (const request of this.#waiting) {
      bytes += request.bytes;
      if (++count === perStatement.events || bytes >= perStatement.bytes) break;
    }
    return this.#waiting.splice(0, count).sort(byIdempotencyKey);
  }

  async #write(group: Request[]): Promise<void> {
    try {
      const events = group.map(({ event }) => event);
      for (const [index, outcome] of (await insertEvents(this.#sql, events)).entries()) group[index]?.resolve(outcome);
    } catch (error) {
      if (isUnavailable(error)) this.#refuseOverdue();
      for (const request of group) {
        // If the connection was lost, the statement may have committed. Only a key makes it safe to repeat then.
        const maySafelyRepeat = wasRolledBack(error) || request.event.idempotencyKey;
        if (maySafelyRepeat && !isOverdue(request)) request.resolve(this.#writeAlone(request.event));
        else request.reject(error);
      }
    }
  }

  async #writeAlone(event: NewEvent): Promise<Outcome> {
    return onlyRow(await retryWhileBlocked(() => insertEvents(this.#sql, [event])));
  }
}

function isOverdue({ arrivedAt }: Request): boolean {
  return performance.now() - arrivedAt >= overdueAfterMs;
}

/** Statements that take their keys in one order cannot deadlock. */
function byIdempotencyKey(a: Request, b: Request): number {
  const first = a.event.idempotencyKey ?? "";
  const second = b.event.idempotencyKey ?? "";
  return Number(first > second) - Number(first < second);
}

/** The server reported the failure and lived on. A `FATAL` one can come after the commit. */
function wasRolledBack(error: unknown): boolean {
  return error instanceof Error && "severity" in error && error.severity === "ERROR";
}
