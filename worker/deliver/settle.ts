import type { AlertType } from "../../lib/alerts/alerts.ts";
import { retryAfterSeconds } from "../../lib/egress/retry-after.ts";
import { type HealthRules, holdsDeliveries, observe, reasonToDisable, type Streak } from "../../lib/policy/health.ts";
import { initialRamp, type Pace, speedUp, throttle } from "../../lib/policy/pace.ts";
import { type NextStep, nextStep, requestedWaitMs } from "../../lib/policy/retry.ts";
import type { SendingEndpoint } from "./endpoints.ts";
import type { Result } from "./request.ts";

export interface Outcome extends Result {
  step: NextStep;
  /** False if recording finds the attempt deleted, or recorded by a commit that was never acknowledged. */
  hasAttempt: boolean;
  /** False if recording finds that the delivery was cancelled or replayed while its request was under way. */
  movesDelivery: boolean;
}

/** What a lane's finished attempts mean for their deliveries and for the endpoint. */
export interface Settlement {
  outcomes: Outcome[];
  streak: Streak | null;
  pace: Pace;
  disabledFor: ReturnType<typeof reasonToDisable>;
  alerts: AlertType[];
}

export function settle(
  before: Pick<Settlement, "streak" | "pace">,
  results: Result[],
  endpoint: Pick<SendingEndpoint, "status" | "retrySchedule" | "maxConcurrency">,
  rules: HealthRules,
  now: number,
): Settlement {
  let { streak, pace } = before;
  let disabledFor: Settlement["disabledFor"] = null;
  const outcomes: Outcome[] = [];

  for (const result of results) {
    const { claim, exchange } = result;
    if (exchange.errorCode === null) {
      pace = holdsDeliveries(streak) ? { ...pace, ramp: initialRamp } : pace;
      pace = speedUp(pace, endpoint.maxConcurrency);
      streak = null;
      outcomes.push(outcomeOf(result, delivered));
      continue;
    }

    const attempt = {
      ...claim,
      throttledSince: claim.throttledSince?.getTime() ?? null,
      errorCode: exchange.errorCode,
      httpStatus: exchange.httpStatus,
      retryAfterSeconds: retryAfterSeconds(exchange.retryAfter, now),
    };
    const wasHeld = holdsDeliveries(streak);
    streak = observe(streak, attempt, rules, now);
    if (endpoint.status === "active") disabledFor ??= reasonToDisable(streak, attempt, rules);
    const isHeld = wasHeld || disabledFor !== null || endpoint.status === "disabled";
    outcomes.push(outcomeOf(result, nextStep(attempt, { schedule: endpoint.retrySchedule, isHeld, now })));
    const waitMs = requestedWaitMs(attempt, now);
    if (waitMs !== null) pace = throttle(pace, now + waitMs);
  }

  const alerts: AlertType[] = [];
  if (!before.streak?.unhealthy && streak?.unhealthy) alerts.push("webhooks.endpoint.unhealthy");
  if (before.streak?.unhealthy && !streak?.unhealthy) alerts.push("webhooks.endpoint.recovered");
  if (disabledFor) alerts.push("webhooks.endpoint.disabled");
  return { outcomes, streak, pace, disabledFor, alerts };
}

const delivered: NextStep = { status: "delivered" };

function outcomeOf({ claim, exchange, request, finishedAt }: Result, step: NextStep): Outcome {
  return { claim, exchange, request, finishedAt, step, hasAttempt: true, movesDelivery: true };
}
