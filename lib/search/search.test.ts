import { expect, test } from "vitest";
import { publishEvent } from "../events/publish.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addReceiver, storedDeliveries, untilIdle } from "../testing/traffic.ts";
import { search } from "./search.ts";

test("finds ids and keys exactly and names by their parts, within the caller's tenant", async () => {
  const hookwell = await createTestInstance();
  const { endpoint } = await addReceiver(hookwell, { tenantId: "acme", name: "100% Billing" });
  const published = { tenantId: "acme", type: "invoice.paid", data: {}, idempotencyKey: "charge-17" };
  const event = await hookwell.call(publishEvent, published);
  await hookwell.startWorker();
  await untilIdle(hookwell);
  const [delivery] = await storedDeliveries(hookwell);
  const [{ subscriptionId }] = await hookwell.sql`
    select webhooks.public_id('sub', id) as subscription_id from webhooks.subscription`;

  const find = async (q, principal) => (await hookwell.call(search, { q }, principal)).data.map(({ id }) => id);
  const expected = {
    [` ${event.id}\n`]: event.id,
    "charge-17": event.id,
    [delivery.id]: delivery.id,
    [subscriptionId]: subscriptionId,
    [endpoint.id]: endpoint.id,
    bILL: endpoint.id,
    "%": endpoint.id,
    "/hook": endpoint.id,
    cme: "acme",
    "voice.p": "invoice.paid",
  };
  for (const [q, id] of Object.entries(expected)) {
    expect(await find(q)).toEqual([id]);
    expect(await find(q, { role: "view", tenantId: "acme", actor: "test" })).toEqual([id]);
    expect(await find(q, { role: "admin", tenantId: "default", actor: "test" })).toEqual([]);
  }
  expect(await find("charge-1")).toEqual([]);
});
