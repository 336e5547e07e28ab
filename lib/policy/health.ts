import type { ErrorCode } from "../egress/failures.ts";
import type { AttemptTrigger } from "./retry.ts";

export interface HealthRules {
  unhealthyAfterFailures: number;
  unhealthyAfterSeconds: number;
  coolDownSeconds: number;
  maxCoolDownSeconds: number;
  /** Zero turns either of these off. */
  disableAfterDays: number;
  disableAfterProbes: number;
}

/** An endpoint's failures since its last success. Times are milliseconds on the database's clock. */
export interface Streak {
  since: number;
  lastFailedAt: number;
  lastErrorCode: ErrorCode;
  lastHttpStatus: number | null;
  failures: number;
  /** Set while every failure belongs to one delivery, which says more about the event than about the endpoint. */
  loneDeliveryId: string | null;
  unhealthy: boolean;
  failedProbes: number;
  /** The same two facts for deliveries that had not been tried before. See `probeTimes`. */
  untriedFailedAt: number | null;
  failedUntriedProbes: number;
}

/** A failed attempt. A success simply ends the streak. */
export interface Failure {
  deliveryId: string;
  number: number;
  trigger: AttemptTrigger;
  errorCode: ErrorCode;
  httpStatus: number | null;
}

const day = 86_400_000;

/** Longer than any gap in the default schedule. An endpoint that nobody tried for this long was not seen to be down. */
const longestObservedGap = 2 * day;

/** These say nothing about whether the receiver is up. */
const neutralErrors = new Set<ErrorCode>(["rate_limited", "address_refused", "stale_connection", "interrupted"]);

function countsAgainstHealth({ errorCode, trigger }: Failure): boolean {
  return trigger !== "manual" && !neutralErrors.has(errorCode);
}

export function observe(streak: Streak | null, failure: Failure, rules: HealthRules, now: number): Streak | null {
  if (!countsAgainstHealth(failure)) return streak;

  const since = streak && now - streak.lastFailedAt <= longestObservedGap ? streak.since : now;
  const failures = (streak?.failures ?? 0) + 1;
  const isLone = !streak || streak.loneDeliveryId === failure.deliveryId;
  const isProbe = failure.trigger === "probe";
  const wasUntried = failure.number === 1;
  return {
    since,
    lastFailedAt: now,
    lastErrorCode: failure.errorCode,
    lastHttpStatus: failure.httpStatus,
    failures,
    loneDeliveryId: isLone ? failure.deliveryId : null,
    unhealthy:
      Boolean(streak?.unhealthy) ||
      (!isLone && failures >= rules.unhealthyAfterFailures) ||
      now - since >= rules.unhealthyAfterSeconds * 1000,
    failedProbes: (streak?.failedProbes ?? 0) + Number(isProbe),
    untriedFailedAt: wasUntried ? now : (streak?.untriedFailedAt ?? null),
    failedUntriedProbes: (streak?.failedUntriedProbes ?? 0) + Number(isProbe && wasUntried),
  };
}

/** A lone delivery is never held: it runs through its schedule to a dead letter, and new events go out beside it. */
export function holdsDeliveries(streak: Streak | null): boolean {
  return streak?.unhealthy === true && streak.loneDeliveryId === null;
}

/**
 * When the next probe may go. A delivery that has not been tried has a cool-down of its own, which grows only when such
 * deliveries fail. Otherwise a few events that the receiver always rejects would keep every new one waiting.
 */
export function probeTimes(streak: Streak, rules: HealthRules): { any: number; untried: number } {
  const coolDown = (failedProbes: number) =>
    Math.min(rules.coolDownSeconds * 2 ** failedProbes, rules.maxCoolDownSeconds) * 1000;
  const any = streak.lastFailedAt + coolDown(streak.failedProbes);
  const untried = streak.untriedFailedAt === null ? 0 : streak.untriedFailedAt + coolDown(streak.failedUntriedProbes);
  return { any, untried: Math.min(any, untried) };
}

export function reasonToDisable(streak: Streak | null, failure: Failure, rules: HealthRules) {
  if (!streak || !countsAgainstHealth(failure)) return null;
  if (failure.httpStatus === 410) return "gone";
  if (!holdsDeliveries(streak)) return null;
  const tooLong = rules.disableAfterDays > 0 && streak.lastFailedAt - streak.since >= rules.disableAfterDays * day;
  const tooOften = rules.disableAfterProbes > 0 && streak.failedProbes >= rules.disableAfterProbes;
  return tooLong || tooOften ? "failing" : null;
}
