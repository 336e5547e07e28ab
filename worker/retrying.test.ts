import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { createSender } from "../lib/egress/sender.ts";
import { deleteEndpoint } from "../lib/endpoints/delete.ts";
import { pauseEndpoint, resumeEndpoint } from "../lib/endpoints/pause.ts";
import { updateEndpoint } from "../lib/endpoints/update.ts";
import { cancel, remove, replay, sendNow } from "../lib/queue/transitions.ts";
import { createTestInstance, eventually, startHookwell } from "../lib/testing/instance.ts";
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

const answer = (status, headers) => (_, response) => void response.writeHead(status, headers).end();

async function withOneFailure(fields) {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { respond: () => 500, retrySchedule: [1000], ...fields });
  await emit(hookwell.sql);
  await untilAttempts(hookwell, 1);
  return { hookwell, receiver, deliveries: await storedDeliveries(hookwell) };
}

test("retries follow the schedule with the same id and body, and end in a dead letter", async () => {
  const { hookwell, receiver, deliveries } = await withOneFailure({ retrySchedule: [1000, 5000] });
  expect(deliveries[0].dueInSeconds).toBeGreaterThan(700);
  expect(deliveries[0].dueInSeconds).toBeLessThanOrEqual(1200);

  await hookwell.advanceClock(1201);
  await untilAttempts(hookwell, 2);
  expect((await storedDeliveries(hookwell))[0].dueInSeconds).toBeGreaterThan(3900);
  await hookwell.advanceClock(6001);
  await untilStatuses(hookwell, { dead_letter: 1 });

  expect(receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(["1", "2", "3"]);
  expect(new Set(receiver.requests.map(({ id, body }) => id + body)).size).toBe(1);
  for (const { body, headers } of receiver.requests) new Webhook(receiver.endpoint.secret).verify(body, headers);
});

test("a redirect is a failure that shows where it pointed", async () => {
  const { hookwell, receiver } = await withOneFailure({ respond: answer(307, { location: "/elsewhere" }) });
  expect(await storedAttempts(hookwell)).toMatchObject([
    { outcome: "failed", errorCode: "redirect", responseHeaders: expect.stringContaining("location: /elsewhere") },
  ]);
  expect(receiver.requests).toHaveLength(1);
});

test("a 200 with a binary body is delivered once", async () => {
  const hookwell = await startHookwell();
  const bytes = Buffer.from([0, 255, 34, 92, 111, 107]);
  const receiver = await addReceiver(hookwell, { respond: (_, response) => void response.end(bytes) });
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 1 });
  expect((await storedAttempts(hookwell))[0].responseExcerpt).toContain('"\\ok');
  expect(receiver.requests).toHaveLength(1);
});

test("a kept-alive connection that closes as it is reused costs no retry and no health", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, {
    retrySchedule: [],
    respond: (_, response) => (receiver.requests.length === 2 ? void response.socket.destroy() : 204),
  });
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 1 });
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 2 });
  expect((await storedAttempts(hookwell)).map(({ errorCode }) => errorCode)).toEqual([null, "stale_connection", null]);
});

test("a 429 slows the whole endpoint and uses no retry", async () => {
  const respond = answer(429, { "retry-after": "600" });
  const { hookwell, receiver, deliveries } = await withOneFailure({ respond });
  expect(deliveries).toMatchObject([{ status: "retrying", retriesUsed: 0 }]);
  await emit(hookwell.sql, { count: 5 });
  await untilIdle(hookwell);
  expect(receiver.requests).toHaveLength(1);

  receiver.respond = () => 204;
  await hookwell.advanceClock(601);
  await untilStatuses(hookwell, { delivered: 6 });
});

test("endless 429s end in a dead letter after the schedule's span, not counting a pause", async () => {
  const { hookwell, receiver } = await withOneFailure({ respond: answer(429, { "retry-after": "600" }) });
  await hookwell.call(pauseEndpoint, receiver.ref);
  await hookwell.advanceClock(5000);
  await hookwell.call(resumeEndpoint, receiver.ref);
  await untilAttempts(hookwell, 2);
  await hookwell.advanceClock(601);
  await untilAttempts(hookwell, 3);
  await untilStatuses(hookwell, { retrying: 1 });
  await hookwell.advanceClock(601);
  await untilStatuses(hookwell, { dead_letter: 1 });
});

test("after Send Now succeeds, the scheduled retry does not happen", async () => {
  const { hookwell, receiver, deliveries } = await withOneFailure();
  receiver.respond = () => 204;
  await hookwell.call(pauseEndpoint, receiver.ref);
  await applyTransition(hookwell, sendNow, deliveries);
  await untilStatuses(hookwell, { delivered: 1 });
  await hookwell.call(resumeEndpoint, receiver.ref);
  await hookwell.advanceClock(2000);
  await untilIdle(hookwell);
  expect(receiver.requests).toHaveLength(2);
});

test("a failed Send Now uses no retry", async () => {
  const { hookwell, deliveries } = await withOneFailure();
  await applyTransition(hookwell, sendNow, deliveries);
  await untilAttempts(hookwell, 2);
  expect(await storedDeliveries(hookwell)).toMatchObject([{ status: "retrying", attemptCount: 2, retriesUsed: 1 }]);
});

test("a waiting retry goes to the endpoint's new URL", async () => {
  const { hookwell, receiver } = await withOneFailure();
  receiver.respond = ({ path }) => (path === "/moved" ? 204 : 500);
  await hookwell.call(updateEndpoint, { ...receiver.ref, url: `${receiver.url}/moved` });
  await hookwell.advanceClock(1201);
  await untilStatuses(hookwell, { delivered: 1 });
});

test("deleting the endpoint cancels a waiting retry", async () => {
  const { hookwell, receiver } = await withOneFailure();
  await hookwell.call(deleteEndpoint, receiver.ref);
  await hookwell.advanceClock(1201);
  await untilIdle(hookwell);
  expect(await storedDeliveries(hookwell)).toMatchObject([{ status: "cancelled", attemptCount: 1 }]);
});

test("Replay gives a dead letter a fresh schedule and goes on counting attempts", async () => {
  const { hookwell, receiver, deliveries } = await withOneFailure();
  await hookwell.advanceClock(1201);
  await untilStatuses(hookwell, { dead_letter: 1 });
  await applyTransition(hookwell, replay, deliveries);
  await untilAttempts(hookwell, 3);
  expect(await storedDeliveries(hookwell)).toMatchObject([{ status: "retrying", attemptCount: 3, retriesUsed: 1 }]);
  expect(receiver.requests.at(-1).body).toBe(receiver.requests[0].body);
});

test.each([
  { actions: [cancel], status: 500, after: [{ status: "cancelled", attemptCount: 1 }] },
  { actions: [cancel], status: 200, after: [{ status: "delivered", attemptCount: 1 }] },
  { actions: [cancel, replay], status: 500, after: [{ status: "delivered", attemptCount: 2 }] },
  { actions: [sendNow], status: 500, after: [{ status: "delivered", attemptCount: 2 }] },
  { actions: [remove], status: 200, after: [] },
])("acting on a delivery during a request that ends in $status leaves $after", async ({ actions, status, after }) => {
  const hookwell = await startHookwell();
  const open = [];
  await addReceiver(hookwell, {
    retrySchedule: [1000],
    respond: (_, response) => (open.length > 0 ? 204 : void open.push(response)),
  });
  await emit(hookwell.sql);
  await eventually(() => expect(open).toHaveLength(1));
  for (const action of actions) await applyTransition(hookwell, action, await storedDeliveries(hookwell));
  open[0].writeHead(status).end();
  await untilIdle(hookwell);
  expect(await storedDeliveries(hookwell)).toMatchObject(after);
});

test("a name that resolves to an internal address at send time is refused, and health is untouched", async () => {
  const hookwell = await createTestInstance();
  const connector = vi.fn(() => {
    throw new Error("This connector opens no socket.");
  });
  await hookwell.startWorker({ sender: createSender({ resolver: async () => ["10.0.0.7"], connector }) });
  await addReceiver(hookwell, { retrySchedule: [] });
  await hookwell.sql`update webhooks.endpoint set url = 'https://hooks.example.test/', internal_allowlist = '{}'`;
  await emit(hookwell.sql, { count: 12 });
  await untilStatuses(hookwell, { dead_letter: 12 });

  expect(new Set((await storedAttempts(hookwell)).map(({ errorCode }) => errorCode))).toEqual(
    new Set(["address_refused"]),
  );
  expect(connector).not.toHaveBeenCalled();
  expect(await hookwell.sql`select health, streak from webhooks.lane`).toEqual([{ health: "healthy", streak: null }]);
});
