import { replayEvents } from "../../bulk/start.ts";
import { eraseEvent } from "../../events/erase.ts";
import { mebibyte } from "../../events/new-event.ts";
import { maxBatchBytes, publishEvent, publishEvents } from "../../events/publish.ts";
import { getEvent, listEvents } from "../../events/read.ts";
import { replayEvent } from "../../events/replay.ts";
import { sendTestEvent } from "../../events/send-test.ts";
import { route } from "../route.ts";

const events = "/tenants/{tenantId}/events";

/** Roomy, so that data which is a little too large is refused by its own limit, which says more. */
const withData = { rawFields: ["data"], maxBodyBytes: 2 * mebibyte };

export const eventRoutes = [
  route("post", events, publishEvent, {
    ...withData,
    status: 202,
    headerFields: { "Idempotency-Key": "idempotencyKey", traceparent: "traceparent" },
  }),
  route("post", `${events}/batch`, publishEvents, {
    status: 202,
    headerFields: { traceparent: "traceparent" },
    rawFields: ["events.*.data"],
    maxBodyBytes: maxBatchBytes,
  }),
  route("post", `${events}/replay`, replayEvents),
  route("get", events, listEvents),
  route("get", `${events}/{eventId}`, getEvent),
  route("post", `${events}/{eventId}/replay`, replayEvent),
  route("post", `${events}/{eventId}/erase`, eraseEvent),
  route("post", "/tenants/{tenantId}/endpoints/{endpointId}/test", sendTestEvent, withData),
];
