import { expect, test } from "vitest";
import { pauseEndpoint, resumeEndpoint } from "../lib/endpoints/pause.ts";
import { getEndpoint } from "../lib/endpoints/read.ts";
import { pauseSending, resumeSending } from "../lib/instance/sending.ts";
import { sendNow } from "../lib/queue/transitions.ts";
import { eventually, startHookwell } from "../lib/testing/instance.ts";
import {
  addReceiver,
  applyTransition,
  emit,
  storedAttempts,
  storedDeliveries,
  untilAttempts,
  untilIdle,
  untilStatuses,
} from "../lib/testing/traffic.ts";
import { cronJobs } from "./cron.ts";

const day = 86_400;

// Long enough that only moving the clock ends a cool-down.
const slowCoolDown = { WEBHOOKS_COOL_DOWN_SECONDS: "100", WEBHOOKS_MAX_COOL_DOWN_SECONDS: "400" };

function untilEndpoint(hookwell, { ref }, expected) {
  return eventually(async () => expect(await hookwell.call(getEndpoint, ref)).toMatchObject(expected));
}

async function duringOutage({ count = 30, variables, ...fields } = {}) {
  const hookwell = await startHookwell({ ...slowCoolDown, ...variables });
  const receiver = await addReceiver(hookwell, {
    respond: () => 503,
    maxConcurrency: 1,
    retrySchedule: [10_000],
    ...fields,
  });
  await emit(hookwell.sql, { count });
  await untilEndpoint(hookwell, receiver, { health: "unhealthy" });
  await untilIdle(hookwell);
  return { hookwell, receiver };
}

async function afterSeconds(hookwell, seconds) {
  await hookwell.advanceClock(seconds);
  await untilIdle(hookwell);
}

test("ten failures hold the rest; probes use no retry, prefer untried deliveries, and come at doubling gaps", async () => {
  const { hookwell, receiver } = await duringOutage();
  expect(receiver.requests).toHaveLength(10);

  const seen = [];
  for (const seconds of [50, 51, 150, 51, 350, 51, 401]) {
    await afterSeconds(hookwell, seconds);
    seen.push(receiver.requests.length);
  }
  expect(seen).toEqual([10, 11, 11, 12, 12, 13, 14]);

  const probes = (await storedAttempts(hookwell)).filter(({ trigger }) => trigger === "probe");
  expect(probes.map(({ number }) => number)).toEqual([1, 1, 1, 1]);
  expect((await storedDeliveries(hookwell)).filter(({ retriesUsed }) => retriesUsed > 0)).toHaveLength(10);
});

test("an endpoint is on probation while its probe is under way", async () => {
  const { hookwell, receiver } = await duringOutage();
  receiver.respond = () => {};
  await hookwell.advanceClock(101);
  await untilEndpoint(hookwell, receiver, { health: "probation" });
  await eventually(() => expect(receiver.requests).toHaveLength(11));
});

test("after 500 failures in a short deploy, one probe brings everything through, at a rising pace", async () => {
  const { hookwell, receiver } = await duringOutage({ count: 500, maxConcurrency: 32 });
  const open = [];
  receiver.respond = (_, response) => void open.push(response);
  await hookwell.advanceClock(101);

  for (const expected of [1, 2, 4, 8]) {
    await eventually(async () => {
      expect(open).toHaveLength(expected);
      expect((await storedAttempts(hookwell)).filter(({ outcome }) => !outcome)).toHaveLength(expected);
    });
    if (expected === 8) receiver.respond = () => 204;
    for (const response of open.splice(0)) response.end();
  }
  await untilStatuses(hookwell, { delivered: 500 });
  await untilEndpoint(hookwell, receiver, { status: "active", health: "healthy" });
});

test("ten events that the receiver always rejects do not stop the rest", async () => {
  const { hookwell, receiver } = await duringOutage({
    count: 10,
    retrySchedule: Array(9).fill(10_000),
    respond: ({ data }) => (data.n < 10 ? 400 : 204),
  });
  await afterSeconds(hookwell, 101);
  await afterSeconds(hookwell, 201);

  for (let round = 1; round <= 3; round++) {
    await emit(hookwell.sql, { from: 100 * round, count: 5 });
    await untilStatuses(hookwell, { retrying: 10, delivered: 5 * round });
    await untilIdle(hookwell);
  }
  expect((await hookwell.call(getEndpoint, receiver.ref)).status).toBe("active");
});

test("a lone rejected event runs its schedule to a dead letter, and holds up no new one", async () => {
  const hookwell = await startHookwell(slowCoolDown);
  const respond = ({ data }) => (data.n === 0 ? 400 : 204);
  const receiver = await addReceiver(hookwell, { respond, retrySchedule: [400, 400, 400] });
  await emit(hookwell.sql);
  await untilAttempts(hookwell, 1);
  for (let step = 0; step < 3; step++) await afterSeconds(hookwell, 481);
  await untilStatuses(hookwell, { dead_letter: 1 });
  await untilEndpoint(hookwell, receiver, { health: "unhealthy" });

  await emit(hookwell.sql, { from: 1 });
  await untilStatuses(hookwell, { dead_letter: 1, delivered: 1 });
  await untilEndpoint(hookwell, receiver, { health: "healthy" });
});

test("five days of failure disable an endpoint, which goes on collecting and loses nothing", async () => {
  const { hookwell, receiver } = await duringOutage({ retrySchedule: [10_000] });
  for (let days = 1; days <= 4; days++) await afterSeconds(hookwell, day);
  await untilEndpoint(hookwell, receiver, { status: "active" });
  await afterSeconds(hookwell, day);
  await untilEndpoint(hookwell, receiver, { status: "disabled", disabledReason: "failing" });

  await emit(hookwell.sql, { count: 5 });
  await afterSeconds(hookwell, day);
  expect(receiver.requests).toHaveLength(15);
  receiver.respond = () => 204;
  await hookwell.call(resumeEndpoint, receiver.ref);
  await untilStatuses(hookwell, { delivered: 35 });
});

test("an endpoint can be disabled after a number of failed probes", async () => {
  const { hookwell, receiver } = await duringOutage({ variables: { WEBHOOKS_DISABLE_AFTER_PROBES: "2" } });
  await afterSeconds(hookwell, 401);
  await untilEndpoint(hookwell, receiver, { status: "active" });
  await afterSeconds(hookwell, 401);
  await untilEndpoint(hookwell, receiver, { status: "disabled" });
});

test("a 410 disables at once, and after thirty days the endpoint stops collecting", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { respond: () => 410, retrySchedule: [] });
  await emit(hookwell.sql);
  await untilEndpoint(hookwell, receiver, { status: "disabled", disabledReason: "gone" });

  const maintenance = cronJobs(hookwell.runtime).find(({ name }) => name === "maintenance");
  for (const days of [29, 2]) {
    await hookwell.advanceClock(days * day);
    await maintenance.run(new AbortController().signal);
    await emit(hookwell.sql);
    await untilIdle(hookwell);
  }
  await untilStatuses(hookwell, { retrying: 1, pending: 1 });
});

test("Send Now ignores health, and its success heals the endpoint", async () => {
  const { hookwell, receiver } = await duringOutage();
  receiver.respond = () => 204;
  await applyTransition(hookwell, sendNow, (await storedDeliveries(hookwell)).slice(-1));
  await untilStatuses(hookwell, { delivered: 30 });
});

test("a paused endpoint collects, and resuming sends or cancels the backlog", async () => {
  const hookwell = await startHookwell();
  const [kept, dropped] = [await addReceiver(hookwell), await addReceiver(hookwell)];
  for (const { ref } of [kept, dropped]) await hookwell.call(pauseEndpoint, ref);
  await emit(hookwell.sql, { count: 20 });
  await untilIdle(hookwell);
  await afterSeconds(hookwell, 10 * day);
  await untilStatuses(hookwell, { pending: 40 });

  await hookwell.call(resumeEndpoint, kept.ref);
  await hookwell.call(resumeEndpoint, { ...dropped.ref, backlog: "cancel" });
  await untilStatuses(hookwell, { delivered: 20, cancelled: 20 });
  expect([kept.requests.length, dropped.requests.length]).toEqual([20, 0]);
});

test("one switch holds all sending, Send Now included", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell);
  await hookwell.call(pauseSending);
  await emit(hookwell.sql, { count: 3 });
  await untilStatuses(hookwell, { pending: 3 });
  await applyTransition(hookwell, sendNow, await storedDeliveries(hookwell));
  await untilIdle(hookwell);
  expect(receiver.requests).toEqual([]);

  await hookwell.call(resumeSending);
  await untilStatuses(hookwell, { delivered: 3 });
});

test("alerts name the tenant and endpoint, and hold no payload, path or secret", async () => {
  const hookwell = await startHookwell(slowCoolDown);
  const alerts = await addReceiver(hookwell, { tenantId: "system", eventTypes: ["webhooks.*"] });
  const receiver = await addReceiver(hookwell, { tenantId: "acme", name: "Orders", respond: () => 503 });
  await emit(hookwell.sql, { tenant: "acme", count: 40 });
  await eventually(() => expect(alerts.requests).toHaveLength(1));
  receiver.respond = () => 204;
  await untilIdle(hookwell);
  await hookwell.advanceClock(101);
  await untilStatuses(hookwell, { delivered: 40 }, "acme");
  await eventually(() => expect(alerts.requests).toHaveLength(2));
  receiver.respond = () => 410;
  await emit(hookwell.sql, { tenant: "acme" });
  await eventually(() => expect(alerts.requests).toHaveLength(3));

  expect(alerts.requests.map(({ body }) => JSON.parse(body).type)).toEqual(
    ["unhealthy", "recovered", "disabled"].map((name) => `webhooks.endpoint.${name}`),
  );
  expect(alerts.requests[0].data).toEqual({
    tenantId: "acme",
    endpointId: receiver.endpoint.id,
    endpointName: "Orders",
    origin: receiver.url,
    status: "active",
    disabledReason: null,
    health: "unhealthy",
    lastErrorCode: "http_status",
    lastHttpStatus: 503,
    occurrences: 1,
  });
});

test("dead letters are coalesced into few alerts, and a dead alert endpoint raises none", async () => {
  const hookwell = await startHookwell();
  const alerts = await addReceiver(hookwell, {
    tenantId: "system",
    eventTypes: ["webhooks.*"],
    retrySchedule: [],
    respond: () => 500,
  });
  await addReceiver(hookwell, { retrySchedule: [], respond: () => 500 });
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { dead_letter: 1 }, "system");
  await emit(hookwell.sql, { count: 4 });
  await untilStatuses(hookwell, { dead_letter: 5 });
  await hookwell.advanceClock(301);
  await untilStatuses(hookwell, { dead_letter: 2 }, "system");

  expect(alerts.requests.map(({ data }) => data.occurrences)).toEqual([1, 4]);
  expect(await hookwell.sql`select from webhooks.pending_alert where occurrences > 0`).toHaveLength(0);
});
