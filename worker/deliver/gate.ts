import { type HealthRules, holdsDeliveries, probeTimes, type Streak } from "../../lib/policy/health.ts";
import { allowance, creditLeft, type Pace } from "../../lib/policy/pace.ts";
import type { SendingEndpoint } from "./endpoints.ts";

export const never = Number.POSITIVE_INFINITY;

/** What an endpoint may be sent, and from when. A time that has passed means now. */
export interface Gate {
  /** For deliveries flagged by Send Now. */
  manualAt: number;
  /** For the rest: each at its due time or, if `probes`, one at a time whatever its due time. */
  regularAt: number;
  probes: "any" | "untried" | null;
  /** If no untried delivery is waiting, the time for a probe with any other. */
  anyProbeAt: number;
  concurrency: number;
  /** How many more requests the rate limit, and a pull endpoint's consumer, allow now. */
  allowed: number;
}

export interface GateInput {
  endpoint: Pick<SendingEndpoint, "kind" | "status" | "ordering" | "maxConcurrency" | "rateLimit">;
  streak: Streak | null;
  pace: Pace;
  /** Nothing at all may go before this time. */
  shutUntil: number;
}

export function gateOf({ endpoint, streak, pace, shutUntil }: GateInput, rules: HealthRules, now: number): Gate {
  const rate = allowance(pace, endpoint.rateLimit, now);
  const credit = endpoint.kind === "pull" ? creditLeft(pace, now) : Number.POSITIVE_INFINITY;
  const allowed = Math.min(rate.count, credit);
  const manualAt = credit > 0 ? Math.max(rate.nextAt, shutUntil) : never;
  const regularAt = endpoint.status === "active" ? Math.max(manualAt, pace.notBefore ?? 0) : never;
  const concurrency = endpoint.ordering === "endpoint" ? 1 : Math.min(endpoint.maxConcurrency, pace.ramp ?? never);
  const gate = { manualAt, regularAt, probes: null, anyProbeAt: never, concurrency, allowed };
  if (!streak || !holdsDeliveries(streak)) return gate;

  const { any, untried } = probeTimes(streak, rules);
  return {
    ...gate,
    regularAt: Math.max(regularAt, untried),
    probes: any <= now ? "any" : "untried",
    anyProbeAt: Math.max(regularAt, any),
  };
}
