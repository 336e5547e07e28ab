import { expect, test } from "vitest";
import { createTestInstance, eventually, startHookwell } from "../lib/testing/instance.ts";
import { addReceiver, emit, storedAttempts, storedDeliveries, untilStatuses } from "../lib/testing/traffic.ts";
import { spawnWorker } from "../lib/testing/worker-process.ts";

const shortLease = { WEBHOOKS_LEASE_SECONDS: "2", WEBHOOKS_LOG_LEVEL: "silent" };

/** A worker process with one request under way, which the test answers through `response`. */
async function midRequest(variables) {
  const hookwell = await createTestInstance();
  const open = [];
  const receiver = await addReceiver(hookwell, {
    retrySchedule: [],
    timeoutSeconds: 60,
    respond: (_, response) => (open.length > 0 ? 204 : void open.push(response)),
  });
  const worker = await spawnWorker(hookwell, variables);
  await emit(hookwell.sql);
  await eventually(() => expect(open).toHaveLength(1));
  return { hookwell, receiver, worker, response: open[0] };
}

const outcomes = async (hookwell) => (await storedAttempts(hookwell)).map(({ outcome }) => outcome);

test("three worker processes share 5,000 deliveries, and none is sent twice", async () => {
  const hookwell = await createTestInstance();
  const holders = new Set();
  const receivers = [];
  let isShared = false;
  // Slow until every worker has held a lane, so that one cannot finish the work alone.
  const respond = () => (isShared ? 204 : new Promise((resolve) => setTimeout(resolve, 200, 204)));
  for (let n = 0; n < 10; n++) receivers.push(await addReceiver(hookwell, { maxConcurrency: 2, respond }));
  const workers = await Promise.all([1, 2, 3].map(() => spawnWorker(hookwell)));
  await emit(hookwell.sql, { count: 500 });
  await eventually(async () => {
    const held = await hookwell.sql`select worker_id from webhooks.lane where worker_id is not null`;
    for (const { workerId } of held) holders.add(workerId);
    expect(holders.size).toBe(3);
  });
  isShared = true;
  await untilStatuses(hookwell, { delivered: 5000 });

  for (const { requests } of receivers) {
    expect([requests.length, new Set(requests.map(({ id }) => id)).size]).toEqual([500, 500]);
  }
  expect(await storedAttempts(hookwell)).toHaveLength(5000);
  expect(workers.map(({ output }) => output)).toEqual(["", "", ""]);
});

test("a killed worker's delivery is resumed, and the cut-off attempt stays in the history", async () => {
  const { hookwell, receiver, worker } = await midRequest(shortLease);
  worker.child.kill("SIGKILL");
  await hookwell.startWorker();
  await untilStatuses(hookwell, { delivered: 1 });

  expect(await outcomes(hookwell)).toEqual(["interrupted", "succeeded"]);
  expect(receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(["1", "2"]);
  expect(receiver.requests[1].body).toBe(receiver.requests[0].body);
});

test("a worker that outlived its lease cannot overwrite the newer result, and works on afterwards", async () => {
  const { hookwell, worker, response } = await midRequest(shortLease);
  worker.child.kill("SIGSTOP");
  response.writeHead(500).end();
  const successor = await hookwell.startWorker();
  await untilStatuses(hookwell, { delivered: 1 });
  await successor.stop();

  worker.child.kill("SIGCONT");
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { delivered: 2 });
  expect(await outcomes(hookwell)).toEqual(["interrupted", "succeeded", "succeeded"]);
});

test("SIGTERM lets a request end, records it, and gives up the lease", async () => {
  const { hookwell, worker, response } = await midRequest({ WEBHOOKS_LOG_LEVEL: "info" });
  worker.child.kill("SIGTERM");
  await eventually(() => expect(worker.output).toContain("Finishing"));
  response.end();

  expect(await worker.exited).toEqual([0, null]);
  expect(await outcomes(hookwell)).toEqual(["succeeded"]);
  expect(await hookwell.sql`select from webhooks.worker`).toHaveLength(0);
});

test("a request that outlasts the shutdown's grace is handed back with no retry used", async () => {
  const hookwell = await createTestInstance();
  const receiver = await addReceiver(hookwell, { retrySchedule: [], respond: () => {} });
  const worker = await hookwell.startWorker();
  await emit(hookwell.sql);
  await eventually(() => expect(receiver.requests).toHaveLength(1));
  await worker.stop();
  expect(await storedDeliveries(hookwell)).toMatchObject([{ status: "retrying", retriesUsed: 0 }]);

  receiver.respond = () => 204;
  await hookwell.startWorker();
  await untilStatuses(hookwell, { delivered: 1 });
});

test("a worker whose connections are killed again and again sends everything, with no restart", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_LOG_LEVEL: "silent" });
  const receiver = await addReceiver(hookwell, { maxConcurrency: 4, retrySchedule: [] });
  for (let round = 1; round <= 8; round++) {
    await emit(hookwell.sql, { count: 300 });
    await eventually(() => expect(receiver.requests.length).toBeGreaterThan(300 * round - 280));
    await hookwell.sql`
      select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and application_name <> 'hookwell'`;
  }
  await untilStatuses(hookwell, { delivered: 2400 });
  expect(receiver.requests).toHaveLength(2400);
});
