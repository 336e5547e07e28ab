import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { createTestInstance, eventually, startHookwell } from "../lib/testing/instance.ts";
import { addReceiver, emit, untilIdle, untilStatuses } from "../lib/testing/traffic.ts";

test("a rate limit holds across workers and their hand-overs", async () => {
  const hookwell = await createTestInstance();
  const receiver = await addReceiver(hookwell, { rateLimit: { limit: 5, periodSeconds: 1000 } });
  await emit(hookwell.sql, { count: 18 });

  const sent = [];
  for (const seconds of [0, 500, 501, 1001, 1001]) {
    const workers = [await hookwell.startWorker(), await hookwell.startWorker()];
    await hookwell.advanceClock(seconds);
    await untilIdle(hookwell);
    sent.push(receiver.requests.length);
    await Promise.all(workers.map((worker) => worker.stop()));
  }
  expect(sent).toEqual([5, 5, 10, 15, 18]);
});

test("maxConcurrency is reached and never passed, while workers come and go", async () => {
  const hookwell = await createTestInstance();
  let open = 0;
  let peak = 0;
  const receiver = await addReceiver(hookwell, {
    maxConcurrency: 4,
    async respond() {
      peak = Math.max(peak, ++open);
      await eventually(() => expect(peak).toBeGreaterThanOrEqual(4));
      for (let turn = 0; turn < 5; turn++) await nextTurn();
      open--;
      return 204;
    },
  });
  await emit(hookwell.sql, { count: 1500 });

  let worker = await hookwell.startWorker({ shutdownGraceMs: 30_000 });
  for (const sent of [100, 400, 800]) {
    const next = await hookwell.startWorker({ shutdownGraceMs: 30_000 });
    await eventually(() => expect(receiver.requests.length).toBeGreaterThan(sent));
    await worker.stop();
    worker = next;
  }
  await untilStatuses(hookwell, { delivered: 1500 });
  expect(peak).toBe(4);
  expect(receiver.requests).toHaveLength(1500);
});

test("a worker that joins is handed a share of the busy endpoints", async () => {
  const hookwell = await startHookwell();
  const respond = () => new Promise((resolve) => setTimeout(resolve, 100, 204));
  for (let n = 0; n < 6; n++) await addReceiver(hookwell, { maxConcurrency: 1, respond });
  await emit(hookwell.sql, { count: 1000 });
  const untilHeld = (counts) =>
    eventually(async () => {
      const rows =
        await hookwell.sql`select count(*)::int from webhooks.lane where worker_id is not null group by worker_id`;
      expect(rows.map(({ count }) => count)).toEqual(counts);
    });
  await untilHeld([6]);
  await hookwell.startWorker();
  await untilHeld([3, 3]);
});
