import { expect, test } from "vitest";
import { getDelivery, listDeliveries } from "../deliveries/read.ts";
import { createEndpoint } from "../endpoints/create.ts";
import { deleteEndpoint } from "../endpoints/delete.ts";
import { updateEndpoint } from "../endpoints/update.ts";
import { publishEvent } from "../events/publish.ts";
import { lockRouting } from "../queue/locks.ts";
import { createSubscription } from "../subscriptions/create.ts";
import { startHookwell } from "../testing/instance.ts";
import { addReceiver } from "../testing/traffic.ts";

const tenantId = "default";
const customer = { role: "manage", tenantId, actor: "test", isPortal: true };

async function setUp() {
  const hookwell = await startHookwell();
  const { ref } = await addReceiver(hookwell, { eventTypes: undefined });
  await hookwell.call(createSubscription, { ...ref, eventTypes: ["order.*"], excludeFields: ["margin"] });
  const own = await hookwell.call(createEndpoint, { tenantId, kind: "pull", eventTypes: ["*"] }, customer);

  /** What the customer's own endpoint gets of a new event. */
  async function publish() {
    const event = await hookwell.call(publishEvent, { tenantId, type: "order.created", data: { id: 1, margin: 40 } });
    const routed = () => hookwell.call(listDeliveries, { endpointId: own.id, eventId: event.id }, customer);
    await expect.poll(async () => (await routed()).data).toHaveLength(1);
    const { body } = await hookwell.call(getDelivery, { deliveryId: (await routed()).data[0].id }, customer);
    return JSON.parse(body).data;
  }
  return { ...hookwell, ref, publish };
}

test("a customer's second endpoint gets no more than an admin's shaping leaves, which it cannot remove", async () => {
  const { call, sql, ref, publish } = await setUp();
  expect(await publish()).toEqual({ id: 1 });
  await expect(call(deleteEndpoint, ref, customer)).rejects.toMatchObject({ code: "forbidden" });

  // As after the customer's receiver has answered 410 and 30 days have passed.
  await lockRouting(sql, tenantId);
  await sql`update webhooks.endpoint set collecting = false where id = ${ref.endpointId}::uuid`;
  await call(updateEndpoint, { ...ref, name: "Gone" }, customer);
  expect(await publish()).toEqual({ id: 1 });
  expect((await call(listDeliveries, ref)).data).toHaveLength(1);
});

test("creating an endpoint is no way to subscribe to an internal type", async () => {
  const { call } = await setUp();
  const endpoint = { tenantId, kind: "pull", eventTypes: ["process.payroll.completed"] };
  await expect(call(createEndpoint, endpoint, customer)).rejects.toMatchObject({ code: "forbidden" });
});
