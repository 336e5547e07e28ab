import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { pauseEndpoint } from "../endpoints/pause.ts";
import { pauseSending } from "../instance/sending.ts";
import { addDeliveries } from "../testing/history.ts";
import { createTestInstance, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, untilStatuses } from "../testing/traffic.ts";
import { sendTestEvent } from "./send-test.ts";

test("a test event is signed, reaches its endpoint alone, and passes a paused and ordered backlog", async () => {
  const hookwell = await createTestInstance();
  const receiver = await addReceiver(hookwell, { ordering: "endpoint" });
  await hookwell.call(pauseEndpoint, receiver.ref);
  await addDeliveries(hookwell);
  await addReceiver(hookwell);
  await hookwell.startWorker();

  const result = await hookwell.call(sendTestEvent, receiver.ref);
  expect(result).toMatchObject({ outcome: "succeeded", message: "The endpoint answered 204.", attempt: { number: 1 } });
  const [{ body, headers }] = receiver.requests;
  expect(new Webhook(receiver.endpoint.secret).verify(body, headers)).toMatchObject({
    id: result.eventId,
    type: "webhooks.test",
  });
  await untilStatuses(hookwell, { pending: 1, delivered: 1 });
});

test("a failed test is explained and not retried", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { respond: () => 404 });
  const result = await hookwell.call(sendTestEvent, { ...receiver.ref, type: "order.paid", data: null });
  expect(result).toMatchObject({ outcome: "failed", message: expect.stringContaining("404") });
  expect(JSON.parse(receiver.requests[0].body)).toMatchObject({ type: "order.paid", data: null });
  await untilStatuses(hookwell, { dead_letter: 1 });
});

test("a test that cannot go says why, and leaves the outbox as it was", async () => {
  const hookwell = await createTestInstance();
  const { ref } = await addReceiver(hookwell);
  await emit(hookwell.sql);
  const waiting = (text) => ({ outcome: "waiting", message: expect.stringContaining(text), attempt: null });

  expect(await hookwell.call(sendTestEvent, ref)).toMatchObject(waiting("No worker"));
  await hookwell.call(pauseSending);
  expect(await hookwell.call(sendTestEvent, ref)).toMatchObject(waiting("All sending is paused"));
  expect(await hookwell.sql`select from webhooks.outbox where tenant_id <> 'system'`).toHaveLength(1);
  await expect(hookwell.call(sendTestEvent, { ...ref, tenantId: "system" })).rejects.toThrow("No such endpoint");
});
