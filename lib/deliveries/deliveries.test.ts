import { expect, test } from "vitest";
import { addDeliveries, addIdleEndpoint, countRows, readAllPages, recordAttempt } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";
import { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "./actions.ts";
import { getDelivery, listDeliveries } from "./read.ts";

test("deliveries are listed newest first under every filter", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const { id: endpointId } = await addIdleEndpoint(hookwell, { tenantId: "acme" });
  const [dead, delivered, retrying, cancelled, pending] = await addDeliveries(hookwell, { count: 5 });
  await recordAttempt(hookwell, [dead], "dead_letter");
  await recordAttempt(hookwell, [delivered], "delivered");
  await recordAttempt(hookwell, [retrying], "retrying");
  await hookwell.call(cancelDelivery, { deliveryId: cancelled.id });
  await hookwell.advanceClock(7200);
  const [foreign] = await addDeliveries(hookwell, { tenant: "acme", type: "order.paid" });
  const between = new Date(Date.now() + 3_600_000).toISOString();

  for (const [filter, expected] of [
    [{}, [foreign, pending, cancelled, retrying, delivered, dead]],
    [{ status: "pending" }, [foreign, pending]],
    [{ status: "pending", tenantId: "default" }, [pending]],
    [{ status: "retrying" }, [retrying]],
    [{ status: ["retrying", "dead_letter"] }, [retrying, dead]],
    [{ status: "delivered" }, [delivered]],
    [{ status: "dead_letter" }, [dead]],
    [{ status: "cancelled", until: between }, [cancelled]],
    [{ errorCode: "http_status" }, [retrying, dead]],
    [{ errorCode: "timeout" }, []],
    [{ errorCode: "http_status", status: "delivered" }, []],
    [{ eventId: delivered.eventId }, [delivered]],
    [{ eventType: "order.paid" }, [foreign]],
    [{ endpointId }, [foreign]],
    [{ since: between }, [foreign]],
  ]) {
    const listed = await readAllPages(hookwell, listDeliveries, { limit: 1, ...filter });
    expect([filter, listed.map(({ id }) => id)]).toEqual([filter, expected.map(({ id }) => id)]);
  }

  const viewer = { role: "view", tenantId: "acme", actor: "test" };
  expect((await hookwell.call(listDeliveries, {}, viewer)).data).toMatchObject([{ id: foreign.id }]);
  await expect(hookwell.call(getDelivery, { deliveryId: dead.id }, viewer)).rejects.toThrow("No such delivery");
});

test("a delivery says what went wrong and what it is waiting for", async () => {
  const hookwell = await createTestInstance();
  const { sql } = hookwell;
  const endpoint = await addIdleEndpoint(hookwell, { name: "Billing", ordering: "endpoint" });
  const [head, second] = await addDeliveries(hookwell, { count: 2 });
  const get = ({ id }) => hookwell.call(getDelivery, { deliveryId: id });
  const inAnHour = Date.now() + 3_600_000;

  expect(await get(second)).toMatchObject({ next: { reason: "ordered" }, nextAttemptAt: null });
  for (const [reason, change] of [
    ["no_worker", () => {}],
    ["due", () => sql`insert into webhooks.worker (name, expires_at) values ('w', 'infinity')`],
    [
      "rate_limited",
      async () => {
        await sql`update webhooks.endpoint set rate_limit = '{"limit": 1, "periodSeconds": 60}'`;
        await sql`update webhooks.lane set pace = ${sql.json({ sends: [{ at: inAnHour, count: 1 }] })}`;
      },
    ],
    ["retry_scheduled", () => recordAttempt(hookwell, [head], "retrying")],
    ["throttled", () => sql`update webhooks.lane set pace = ${sql.json({ notBefore: inAnHour })}`],
    ["endpoint_unhealthy", () => sql`update webhooks.lane set streak = '{"unhealthy": true, "loneDeliveryId": null}'`],
    ["endpoint_disabled", () => sql`update webhooks.endpoint set status = 'disabled'`],
    ["endpoint_paused", () => sql`update webhooks.endpoint set status = 'paused'`],
    ["due", () => hookwell.call(sendDeliveryNow, { deliveryId: head.id })],
    ["no_secret", () => sql`update webhooks.lane set lacks_secret = true`],
    ["sending_paused", () => sql`update webhooks.instance set sending_paused_at = now()`],
    ["in_flight", () => sql`update webhooks.delivery_attempt set outcome = null`],
  ]) {
    await change();
    expect((await get(head)).next.reason).toBe(reason);
  }

  expect(await get(head)).toMatchObject({
    endpointName: "Billing",
    endpointUrl: endpoint.url,
    attemptCount: 1,
    lastError: expect.stringContaining("answered 500"),
    nextAttemptAt: expect.stringMatching(/^2\d{3}-.*Z$/),
  });
});

test("each action takes the deliveries that it suits, and explains a refusal", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const [delivery] = await addDeliveries(hookwell);
  await recordAttempt(hookwell, [delivery], "retrying");
  const act = (action, principal) => hookwell.call(action, { deliveryId: delivery.id }, principal);

  await expect(act(replayDelivery)).rejects.toMatchObject({ code: "delivery_unfinished" });
  expect(await act(cancelDelivery)).toMatchObject({ status: "cancelled", nextAttemptAt: null });
  await expect(act(cancelDelivery)).rejects.toMatchObject({ code: "delivery_finished" });
  await expect(act(sendDeliveryNow)).rejects.toMatchObject({ code: "delivery_finished" });
  expect(await act(replayDelivery)).toMatchObject({ status: "pending", attemptCount: 1, finishedAt: null });

  await expect(act(deleteDelivery, { role: "manage", tenantId: null, actor: "test" })).rejects.toThrow(
    "webhooks.admin",
  );
  await act(deleteDelivery);
  for (const table of ["delivery", "queue", "delivery_attempt"]) expect(await countRows(hookwell, table)).toBe(0);
  const audited =
    await hookwell.sql`select action from webhooks.audit_entry where target_id = ${delivery.id} order by id`;
  expect(audited.map(({ action }) => action)).toEqual(["delivery.cancel", "delivery.replay", "delivery.delete"]);
});
