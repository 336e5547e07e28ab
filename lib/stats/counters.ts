import type { ErrorCode } from "../egress/failures.ts";

/**
 * Everything that the dashboard knows about a span of time, as counts by name, so that spans and endpoints merge by
 * addition:
 *
 * - `succeeded`, `failed` and `interrupted` count attempts, and `dead_letter` deliveries that became one;
 * - `error:<code>` and `error:<code>:<HTTP status>` divide `failed` by cause;
 * - `latency:<bucket>` is a histogram of how long succeeded and failed attempts took;
 * - `lag:<bucket>` is a histogram of the time from publishing to a successful attempt's end.
 */
export type Counters = Record<string, number>;

export type Histogram = "latency" | "lag";

export interface EndpointTally {
  tenantId: string;
  endpointId: string;
  counters: Counters;
}

/** Each bucket is 8% wider than the one before, so its middle is within 4% of any value in it. */
const bucketGrowth = 1.08;
const logOfGrowth = Math.log(bucketGrowth);

function count(counters: Counters, name: string, amount = 1): void {
  counters[name] = (counters[name] ?? 0) + amount;
}

function countDuration(counters: Counters, histogram: Histogram, milliseconds: number): void {
  const bucket = milliseconds < 1 ? 0 : 1 + Math.round(Math.log(milliseconds) / logOfGrowth);
  count(counters, `${histogram}:${bucket}`);
}

interface CountedAttempt {
  errorCode: ErrorCode | null;
  httpStatus: number | null;
  durationMs: number;
}

export function countAttempt(counters: Counters, attempt: CountedAttempt, sincePublishedMs: number): void {
  const { errorCode, httpStatus } = attempt;
  if (errorCode === "interrupted") {
    count(counters, "interrupted");
    return;
  }
  countDuration(counters, "latency", attempt.durationMs);
  if (errorCode === null) {
    count(counters, "succeeded");
    countDuration(counters, "lag", sincePublishedMs);
  } else {
    count(counters, "failed");
    count(counters, httpStatus === null ? `error:${errorCode}` : `error:${errorCode}:${httpStatus}`);
  }
}

export function countDeadLetter(counters: Counters): void {
  count(counters, "dead_letter");
}

export function addCounters(total: Counters, part: Counters): Counters {
  // `Object.entries` is several times as slow on objects this large, and a month has 720 of them.
  for (const name of Object.keys(part)) count(total, name, part[name]);
  return total;
}

/** In milliseconds; null when nothing was counted. */
export function percentile(counters: Counters, histogram: Histogram, fraction: number): number | null {
  const prefix = `${histogram}:`;
  const buckets = Object.keys(counters)
    .filter((name) => name.startsWith(prefix))
    .map((name) => ({ bucket: Number(name.slice(prefix.length)), amount: counters[name] ?? 0 }))
    .sort((a, b) => a.bucket - b.bucket);
  let remaining = Math.ceil(fraction * buckets.reduce((sum, { amount }) => sum + amount, 0));
  for (const { bucket, amount } of buckets) {
    remaining -= amount;
    if (remaining <= 0) return bucket === 0 ? 0 : bucketGrowth ** (bucket - 1);
  }
  return null;
}

/** Names the roll-ups of an endpoint, of a tenant, or of the whole instance. */
export function scopeKey({ tenantId, endpointId }: { tenantId?: string; endpointId?: string }): string {
  return endpointId ?? (tenantId ? `tenant:${tenantId}` : "instance");
}
