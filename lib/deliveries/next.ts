import { z } from "zod";
import { holdsDeliveries } from "../policy/health.ts";
import { allowance, creditLeft } from "../policy/pace.ts";
import type { Circumstances } from "./circumstances.ts";

const messages = {
  in_flight: "A request is under way.",
  sending_paused: "All sending is paused. It is held until sending is resumed.",
  no_worker: "No worker is running. It waits until one starts.",
  no_secret: "The endpoint has no usable signing secret. It is held until it has one, since nothing goes out unsigned.",
  endpoint_paused: "The endpoint is paused. It is held until the endpoint is resumed, and uses no retries.",
  endpoint_disabled: "The endpoint is disabled. It is held until the endpoint is resumed, and uses no retries.",
  ordered: "An earlier delivery must finish first, because the endpoint receives events in order.",
  endpoint_unhealthy: "The endpoint is unhealthy. It is held until a probe succeeds, and uses no retries.",
  throttled: "The receiver asked for a pause. It is sent when that is over.",
  retry_scheduled: "It is tried again at the next time on the endpoint's retry schedule.",
  no_consumer: "Nobody is pulling from the endpoint. It is held until a consumer asks, and uses no retries.",
  rate_limited: "The endpoint's rate limit is used up. It is sent as soon as the limit allows.",
  due: "It is due, and is sent as soon as a worker has a free slot for the endpoint.",
};

type Reason = keyof typeof messages;

export const nextSchema = z.object({
  reason: z.enum(Object.keys(messages) as Reason[]),
  message: z.string(),
});

export function whatHappensNext(circumstances: Circumstances): z.output<typeof nextSchema> {
  const reason = firstObstacle(circumstances);
  return { reason, message: messages[reason] };
}

function firstObstacle(state: Circumstances): Reason {
  if (state.isInFlight) return "in_flight";
  if (state.isSendingPaused) return "sending_paused";
  const hold = state.isUrgent ? undefined : holdOf(state);
  if (hold) return hold;
  if (!state.hasWorker) return "no_worker";
  if (state.lacksSecret) return "no_secret";
  const [pace, now] = [state.pace ?? {}, state.now.getTime()];
  if (state.kind === "pull" && creditLeft(pace, now) <= 0) return "no_consumer";
  return allowance(pace, state.rateLimit, now).count === 0 ? "rate_limited" : "due";
}

/** What Send Now overrides. */
function holdOf({ endpointStatus, dueAt, streak, pace, now }: Circumstances): Reason | undefined {
  if (endpointStatus !== "active") return `endpoint_${endpointStatus}`;
  if (dueAt === null) return "ordered";
  if (holdsDeliveries(streak)) return "endpoint_unhealthy";
  if ((pace?.notBefore ?? 0) > now.getTime()) return "throttled";
  return dueAt > now ? "retry_scheduled" : undefined;
}
