import { expect, test } from "vitest";
import { replayEvent } from "../events/replay.ts";
import {
  addDeliveries,
  addIdleEndpoint,
  countRows,
  readAllPages,
  recordAttempt,
  routeAll,
} from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";
import { emit, untilStatuses } from "../testing/traffic.ts";
import { cancelBulkOperation, getBulkOperation, listBulkOperations } from "./operations.ts";
import { runBulkBatch } from "./run.ts";
import { bulkDeliveries, replayEvents } from "./start.ts";

async function withBacklog(count, fields) {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell, fields);
  return {
    ...hookwell,
    deliveries: await addDeliveries(hookwell, { count }),
    start: (action, filter = {}, more = {}) =>
      hookwell.call(bulkDeliveries, { tenantId: "default", action, filter, ...more }),
    progress: ({ id }) => hookwell.call(getBulkOperation, { operationId: id }),
  };
}

async function runAll({ runtime }) {
  while (await runBulkBatch(runtime));
}

test("a dry run counts what the action can change, and changes nothing", async () => {
  const hookwell = await withBacklog(7);
  await recordAttempt(hookwell, hookwell.deliveries.slice(0, 2), "dead_letter");
  await recordAttempt(hookwell, hookwell.deliveries.slice(2, 3), "retrying");
  const count = async (action, filter) => (await hookwell.start(action, filter, { dryRun: true })).count;

  expect(await Promise.all(["send-now", "replay", "cancel", "delete"].map((action) => count(action)))).toEqual([
    5, 2, 5, 7,
  ]);
  expect(await count("cancel", { status: "dead_letter" })).toBe(0);
  expect(await countRows(hookwell, "bulk_operation")).toBe(0);
  expect(await hookwell.start("replay", { status: "cancelled" })).toMatchObject({ status: "completed", total: 0 });
});

test("several workers replay each dead letter once, in order", async () => {
  const hookwell = await withBacklog(1200);
  await recordAttempt(hookwell, hookwell.deliveries, "dead_letter");
  const operation = await hookwell.start("replay", { status: "dead_letter" });
  expect(operation).toMatchObject({ status: "running", total: 1200, processed: 0 });

  await runBulkBatch(hookwell.runtime);
  expect(await hookwell.progress(operation)).toMatchObject({ status: "running", processed: 500 });
  await recordAttempt(hookwell, hookwell.deliveries.slice(0, 1), "dead_letter");
  await Promise.all([1, 2, 3].map(() => runAll(hookwell)));

  expect(await hookwell.progress(operation)).toMatchObject({ status: "completed", processed: 1200, changed: 1200 });
  const queued =
    await hookwell.sql`select webhooks.public_id('dlv', delivery_id) as id from webhooks.queue order by position`;
  expect(queued.map(({ id }) => id)).toEqual(hookwell.deliveries.slice(1).map(({ id }) => id));
});

test("a batch that fails leaves no trace, and the operation goes on from there", async () => {
  const hookwell = await withBacklog(3);
  const operation = await hookwell.start("delete");
  await hookwell.sql`alter table webhooks.bulk_operation add constraint stuck check (processed = 0)`;
  await runBulkBatch(hookwell.runtime);
  expect(await countRows(hookwell, "delivery")).toBe(3);

  await hookwell.sql`alter table webhooks.bulk_operation drop constraint stuck`;
  await runAll(hookwell);
  expect(await hookwell.progress(operation)).toMatchObject({ status: "completed", changed: 3 });
});

test("an operation that always fails ends as failed, and the others finish", async () => {
  const hookwell = await withBacklog(3);
  const doomed = await hookwell.start("delete");
  const sound = await hookwell.start("cancel");
  await hookwell.sql`alter table webhooks.bulk_operation add check (processed = 0 or action <> 'delete')`;
  await runAll(hookwell);
  expect(await hookwell.progress(doomed)).toMatchObject({ status: "failed", finishedAt: expect.any(String) });
  expect(await hookwell.progress(sound)).toMatchObject({ status: "completed", changed: 3 });
});

test("deliveries made after the start, even of old events, and other tenants' are left alone", async () => {
  const hookwell = await withBacklog(2);
  await addIdleEndpoint(hookwell, { tenantId: "acme" });
  const [foreign] = await addDeliveries(hookwell, { tenant: "acme" });
  expect(await hookwell.start("delete", { ids: [foreign.id] })).toMatchObject({ total: 0 });

  await hookwell.start("cancel");
  await addDeliveries(hookwell);
  await addIdleEndpoint(hookwell);
  await hookwell.call(replayEvent, { eventId: hookwell.deliveries[0].eventId });
  await runAll(hookwell);
  await untilStatuses(hookwell, { cancelled: 2, pending: 3 });
});

test("a list of ids is acted on across tenants, by a role that may", async () => {
  const hookwell = await withBacklog(3);
  const filter = { ids: [hookwell.deliveries[1].id] };
  const manager = { role: "manage", tenantId: null, actor: "test" };
  await expect(hookwell.call(bulkDeliveries, { action: "delete", filter }, manager)).rejects.toThrow("webhooks.admin");

  await hookwell.call(bulkDeliveries, { action: "send-now", filter }, manager);
  await runAll(hookwell);
  expect(
    await hookwell.sql`select webhooks.public_id('dlv', delivery_id) as id from webhooks.queue where due_at = '-infinity'`,
  ).toEqual([{ id: filter.ids[0] }]);
});

test("operations take turns and can be cancelled; cancelling in bulk lets no ordered delivery through", async () => {
  const hookwell = await withBacklog(1100, { ordering: "endpoint" });
  const [head] = hookwell.deliveries;
  const long = await hookwell.start("cancel");
  const short = await hookwell.start("send-now", { ids: [head.id] });
  await runBulkBatch(hookwell.runtime);
  await runBulkBatch(hookwell.runtime);
  expect(await hookwell.progress(short)).toMatchObject({ status: "completed" });

  const stop = (more) => hookwell.call(cancelBulkOperation, { operationId: long.id, ...more });
  await expect(stop({ tenantId: "system" })).rejects.toMatchObject({ status: 404 });
  expect(await stop()).toMatchObject({ status: "cancelled", processed: 500 });
  await expect(stop()).rejects.toThrow("already cancelled");
  expect(await runBulkBatch(hookwell.runtime)).toBe(false);

  expect(
    await hookwell.sql`select webhooks.public_id('dlv', delivery_id) as id from webhooks.queue where due_at is not null`,
  ).toEqual([{ id: head.id }]);
  expect(await readAllPages(hookwell, listBulkOperations, { limit: 1 })).toMatchObject([
    { id: short.id },
    { id: long.id },
  ]);
});

test("replaying a range of events backfills new subscriptions", async () => {
  const hookwell = await withBacklog(1);
  await hookwell.advanceClock(7200);
  await emit(hookwell.sql, { count: 400 });
  await emit(hookwell.sql, { type: "order.paid" });
  await routeAll(hookwell);
  const { id: endpointId } = await addIdleEndpoint(hookwell);
  await addIdleEndpoint(hookwell);
  const range = { tenantId: "default", type: "order.created", since: new Date(Date.now() + 3_600_000).toISOString() };
  expect(await hookwell.call(replayEvents, { ...range, dryRun: true })).toEqual({ count: 400 });

  for (const only of [{ endpointId }, {}]) {
    const operation = await hookwell.call(replayEvents, { ...range, ...only });
    await runAll(hookwell);
    expect(await hookwell.progress(operation)).toMatchObject({ status: "completed", processed: 400, changed: 400 });
  }
  await untilStatuses(hookwell, { pending: 402 + 800 });
});
