import { expect, test } from "vitest";
import { pauseEndpoint, resumeEndpoint } from "../lib/endpoints/pause.ts";
import { updateEndpoint } from "../lib/endpoints/update.ts";
import { cancel, sendNow } from "../lib/queue/transitions.ts";
import { eventually, startHookwell } from "../lib/testing/instance.ts";
import {
  addReceiver,
  applyTransition,
  emit,
  storedDeliveries,
  untilAttempts,
  untilIdle,
  untilStatuses,
} from "../lib/testing/traffic.ts";

const numbers = (requests) => requests.map(({ data }) => data.n);
const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const rejectZero = ({ data }) => (data.n === 0 ? 500 : 204);

test("the oldest delivery blocks an ordered endpoint until it is dead", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { ordering: "endpoint", retrySchedule: [100], respond: rejectZero });
  await emit(hookwell.sql, { count: 20 });
  await untilAttempts(hookwell, 1);
  await untilIdle(hookwell);
  expect(numbers(receiver.requests)).toEqual([0]);

  await hookwell.advanceClock(121);
  await untilStatuses(hookwell, { dead_letter: 1, delivered: 19 });
  expect(numbers(receiver.requests)).toEqual([0, ...range(20)]);
});

test("a blocked key holds back only its own deliveries, until its head is cancelled", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { ordering: "key", retrySchedule: [1000], respond: rejectZero });
  await emit(hookwell.sql, { count: 50, key: "stuck" });
  await emit(hookwell.sql, { count: 10, from: 100, key: "free" });
  await emit(hookwell.sql, { count: 10, from: 200 });
  await untilStatuses(hookwell, { retrying: 1, pending: 49, delivered: 20 });
  expect(numbers(receiver.requests).filter((n) => n >= 100 && n < 200)).toEqual(range(10, 100));

  await applyTransition(hookwell, cancel, (await storedDeliveries(hookwell)).slice(0, 1));
  await untilStatuses(hookwell, { cancelled: 1, delivered: 69 });
  expect(numbers(receiver.requests).filter((n) => n < 100)).toEqual(range(50));
});

test("different keys run in parallel, one request each", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { ordering: "key", respond: () => {} });
  for (const n of range(5)) await emit(hookwell.sql, { count: 3, from: 10 * n, key: `key-${n}` });
  await eventually(() => expect(numbers(receiver.requests).sort((a, b) => a - b)).toEqual([0, 10, 20, 30, 40]));
});

test("Send Now jumps the queue, and a delivery that then fails waits its turn again", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { ordering: "endpoint", retrySchedule: [1000], respond: () => 500 });
  await emit(hookwell.sql, { count: 3 });
  await untilAttempts(hookwell, 1);
  await applyTransition(hookwell, sendNow, (await storedDeliveries(hookwell)).slice(2));
  await untilAttempts(hookwell, 2);
  await untilIdle(hookwell);

  receiver.respond = () => 204;
  await hookwell.advanceClock(1201);
  await untilStatuses(hookwell, { delivered: 3 });
  expect(numbers(receiver.requests)).toEqual([0, 2, 0, 1, 2]);
});

test("a change of ordering applies to the backlog", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { retrySchedule: [1000], respond: rejectZero });
  await hookwell.call(pauseEndpoint, receiver.ref);
  await emit(hookwell.sql, { count: 10 });
  await untilStatuses(hookwell, { pending: 10 });
  await hookwell.call(updateEndpoint, { ...receiver.ref, ordering: "endpoint" });
  await hookwell.call(resumeEndpoint, receiver.ref);
  await untilIdle(hookwell);
  expect(numbers(receiver.requests)).toEqual([0]);

  await hookwell.call(updateEndpoint, { ...receiver.ref, ordering: "none" });
  await untilStatuses(hookwell, { retrying: 1, delivered: 9 });
});

test("order holds with several workers, live publishing and a flaky receiver", async () => {
  const hookwell = await startHookwell();
  await hookwell.startWorker();
  await hookwell.startWorker();
  const accepted = [];
  const respond = ({ data, headers }) => {
    if (data.n % 37 === 0 && headers["webhook-attempt"] === "1") return 500;
    accepted.push(data.n);
    return 204;
  };
  await addReceiver(hookwell, { ordering: "key", retrySchedule: [1], respond });
  await Promise.all(
    range(4).map(async (key) => {
      for (const n of range(100, 1000 * key)) await emit(hookwell.sql, { from: n, key: `key-${key}` });
    }),
  );
  await untilStatuses(hookwell, { delivered: 400 });
  for (const key of range(4)) {
    expect(accepted.filter((n) => Math.floor(n / 1000) === key)).toEqual(range(100, 1000 * key));
  }
});
