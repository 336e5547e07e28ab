import type { ErrorCode } from "../egress/failures.ts";

/** Why an attempt was made: its time had come, it tested an unhealthy endpoint, or someone asked for it. */
export const attemptTriggers = ["schedule", "probe", "manual"] as const;

export type AttemptTrigger = (typeof attemptTriggers)[number];

/** About three days in all, so that an outage over a weekend loses nothing. */
export const defaultRetrySchedule = [5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400];

const jitter = 0.2;
const longestUnaskedThrottleMs = 600_000;

/** Standard Webhooks reads these as a server under load, and asks a sender to throttle. */
const overloadStatuses = new Set<number | null>([502, 504]);

/** How far a delivery is through its schedule. Times are milliseconds on the database's clock. */
export interface Progress {
  retriesUsed: number;
  throttledSince: number | null;
  needsFreshConnection: boolean;
}

export type NextStep =
  | { status: "delivered" | "dead_letter" }
  /** With no `dueAt`, the delivery keeps its place at the front of the queue. */
  | ({ status: "retrying"; dueAt?: number } & Progress);

export interface FailedAttempt extends Progress {
  trigger: AttemptTrigger;
  isTest: boolean;
  errorCode: ErrorCode;
  httpStatus: number | null;
  retryAfterSeconds: number | null;
}

interface Circumstances {
  schedule: number[];
  /** The endpoint is unhealthy or disabled, so the failure is not this delivery's. */
  isHeld: boolean;
  now: number;
  random?: () => number;
}

export function nextStep(attempt: FailedAttempt, circumstances: Circumstances): NextStep {
  const { errorCode, retriesUsed, throttledSince } = attempt;
  const { schedule, isHeld, now, random = Math.random } = circumstances;
  const retrying = { status: "retrying", retriesUsed, throttledSince: null, needsFreshConnection: false } as const;

  if (errorCode === "interrupted") return { ...retrying, throttledSince };
  if (errorCode === "stale_connection" && !attempt.needsFreshConnection) {
    return { ...retrying, throttledSince, needsFreshConnection: true };
  }
  if (attempt.isTest) return { status: "dead_letter" };

  if (errorCode === "rate_limited") {
    const since = throttledSince ?? now;
    const spanMs = schedule.reduce((sum, seconds) => sum + seconds, 0) * 1000;
    if (now - since >= spanMs && attempt.trigger !== "manual") return { status: "dead_letter" };
    return { ...retrying, throttledSince: since, dueAt: now + (requestedWaitMs(attempt, now) ?? 0) };
  }

  const dueAfter = (seconds: number) =>
    now + Math.max(seconds * (1 + jitter * (2 * random() - 1)), attempt.retryAfterSeconds ?? 0) * 1000;
  if (attempt.trigger === "manual") return { ...retrying, dueAt: dueAfter(schedule[retriesUsed - 1] ?? 0) };
  // The guard's refusal leaves health alone, so as a free probe it would repeat without pause and without end.
  if (isHeld && errorCode !== "address_refused") return { ...retrying, dueAt: dueAfter(0) };

  const delay = schedule[retriesUsed];
  if (delay === undefined) return { status: "dead_letter" };
  return { ...retrying, retriesUsed: retriesUsed + 1, dueAt: dueAfter(delay) };
}

/**
 * How long the receiver wants the whole endpoint left alone, before it starts again slowly. A 429 that names no time
 * waits longer as it persists. An overloaded receiver gets the slow start with no wait.
 */
export function requestedWaitMs(attempt: FailedAttempt, now: number): number | null {
  if (attempt.retryAfterSeconds !== null) return attempt.retryAfterSeconds * 1000;
  if (overloadStatuses.has(attempt.httpStatus)) return 0;
  if (attempt.errorCode !== "rate_limited") return null;
  return Math.min(Math.max((now - (attempt.throttledSince ?? now)) / 2, 1000), longestUnaskedThrottleMs);
}
