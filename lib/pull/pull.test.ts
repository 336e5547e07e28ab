import { expect, test } from "vitest";
import { getDelivery } from "../deliveries/read.ts";
import { createEndpoint } from "../endpoints/create.ts";
import { listEndpoints } from "../endpoints/read.ts";
import { eraseEvent } from "../events/erase.ts";
import { verifyWebhook } from "../signing/verify.ts";
import { serveApi } from "../testing/api.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, storedAttempts, storedDeliveries, untilIdle, untilStatuses } from "../testing/traffic.ts";
import { acknowledgeDeliveries } from "./acknowledge.ts";
import { cleanUpAfterPulling } from "./clean-up.ts";
import { pullDeliveries } from "./pull.ts";

async function addConsumer(hookwell, fields = {}) {
  const input = { tenantId: "default", kind: "pull", eventTypes: ["*"], returnSecret: true, ...fields };
  const { id, secret } = await hookwell.call(createEndpoint, input);
  const ref = { tenantId: "default", endpointId: id };
  return {
    id,
    secret,
    pull: async (options) => (await hookwell.call(pullDeliveries, { ...ref, ...options })).data,
    async answer(messages, status) {
      const answers = messages.map(({ deliveryId, attempt }) => ({ deliveryId, attempt, status }));
      return (await hookwell.call(acknowledgeDeliveries, { ...ref, messages: answers })).acknowledged;
    },
  };
}

test("a waiting consumer gets a signed delivery, and its acknowledgement counts once", async () => {
  const hookwell = await startHookwell();
  const consumer = await addConsumer(hookwell);
  const pulling = consumer.pull();
  const [{ id }] = await hookwell.sql`select webhooks.emit('order.created', '{"id":9007199254740993}') as id`;

  const messages = await pulling;
  expect(verifyWebhook(messages[0], consumer.secret).id).toBe(id);
  expect(messages[0].body).toContain('"data":{"id":9007199254740993}');
  expect([await consumer.answer(messages), await consumer.answer(messages)]).toEqual([1, 0]);
  await untilStatuses(hookwell, { delivered: 1 });
});

test("deliveries wait for a consumer and use no attempt, then reach two consumers once each", async () => {
  const hookwell = await startHookwell();
  const consumer = await addConsumer(hookwell);
  const ids = await emit(hookwell.sql, { count: 120 });
  await untilStatuses(hookwell, { pending: 120 });
  await untilIdle(hookwell);
  expect(await storedAttempts(hookwell)).toHaveLength(0);

  const received = [];
  async function consume() {
    while (received.length < ids.length) {
      const messages = await consumer.pull({ limit: 10, waitSeconds: 1 });
      received.push(...messages.map(({ headers }) => headers["webhook-id"]));
      if (messages.length > 0) await consumer.answer(messages);
    }
  }
  await Promise.all([consume(), consume()]);
  expect(received.toSorted()).toEqual(ids.toSorted());
  await untilStatuses(hookwell, { delivered: 120 });
});

test("what is refused or never acknowledged comes back on the retry schedule", async () => {
  const hookwell = await startHookwell();
  const consumer = await addConsumer(hookwell, { timeoutSeconds: 2, retrySchedule: [0, 0] });
  await emit(hookwell.sql);

  const ignored = await consumer.pull();
  const refused = await consumer.pull();
  expect(await consumer.answer(ignored)).toBe(0);
  await consumer.answer(refused, 500);
  const accepted = await consumer.pull();
  await consumer.answer(accepted);

  await untilStatuses(hookwell, { delivered: 1 });
  expect(accepted).toMatchObject([{ attempt: 3, body: ignored[0].body }]);
  expect(await storedAttempts(hookwell)).toMatchObject([
    { errorCode: "timeout" },
    { httpStatus: 500 },
    { outcome: "succeeded" },
  ]);
});

test("one endpoint's consumer cannot answer for another, and an HTTP endpoint cannot be pulled from", async () => {
  const hookwell = await startHookwell();
  const [consumer, other] = [await addConsumer(hookwell), await addConsumer(hookwell)];
  const { ref } = await addReceiver(hookwell);
  await emit(hookwell.sql);
  expect(await other.answer(await consumer.pull())).toBe(0);
  await expect(hookwell.call(pullDeliveries, ref)).rejects.toMatchObject({ code: "invalid_state" });
});

test("a temporary endpoint is deleted once nobody has pulled from it for its time", async () => {
  const hookwell = await createTestInstance();
  await addConsumer(hookwell, { deleteAfterIdleSeconds: 60 });
  const inUse = await addConsumer(hookwell, { deleteAfterIdleSeconds: 60 });
  const lasting = await addConsumer(hookwell);
  await hookwell.advanceClock(90);
  expect(await inUse.pull({ waitSeconds: 1 })).toEqual([]);

  await cleanUpAfterPulling(hookwell.runtime);
  expect((await hookwell.call(listEndpoints)).data.map(({ id }) => id)).toEqual([lasting.id, inUse.id]);
});

test("an erased event cannot be pulled, even if it was on offer", async () => {
  const hookwell = await startHookwell();
  const { sql } = hookwell;
  const consumer = await addConsumer(hookwell);
  // As a consumer leaves it that was waiting, and is gone.
  await sql`update webhooks.lane set pace = ${sql.json({ credit: { count: 1, until: Date.now() + 60_000 } })}`;
  const [eventId] = await emit(sql);
  await eventually(async () => expect(await sql`select from webhooks.pull_message`).toHaveLength(1));

  await hookwell.call(eraseEvent, { eventId });
  expect(await sql`select from webhooks.pull_message where body <> ''`).toHaveLength(0);
  expect(await consumer.pull({ waitSeconds: 1 })).toEqual([]);
  await untilIdle(hookwell);
  await untilStatuses(hookwell, { cancelled: 1 });
});

test("a delivery says that it waits for a consumer", async () => {
  const hookwell = await startHookwell();
  await addConsumer(hookwell);
  await emit(hookwell.sql);
  await untilStatuses(hookwell, { pending: 1 });
  const [{ id: deliveryId }] = await storedDeliveries(hookwell);
  await eventually(async () =>
    expect((await hookwell.call(getDelivery, { deliveryId })).next.reason).not.toBe("no_worker"),
  );
  expect((await hookwell.call(getDelivery, { deliveryId })).next.reason).toBe("no_consumer");
});

test("a long poll ends when its client goes, and takes nothing", async () => {
  const hookwell = await startHookwell();
  const { sql, runtime } = hookwell;
  const consumer = await addConsumer(hookwell);
  const { base } = await serveApi(runtime);
  const untilCredit = (count) =>
    expect
      .poll(() => sql`select pace #> '{credit,count}' as count from webhooks.lane`, { timeout: 15_000 })
      .toEqual([{ count }]);
  const client = new AbortController();
  const polling = fetch(`${base}/tenants/default/endpoints/${consumer.id}/pull`, {
    method: "POST",
    headers: { authorization: `Bearer ${runtime.settings.adminApiKey}` },
    signal: client.signal,
  });
  await untilCredit(10);
  client.abort();
  await expect(polling).rejects.toThrow();
  await untilCredit(0);

  await emit(sql);
  expect(await consumer.pull()).toMatchObject([{ attempt: 1 }]);
});
