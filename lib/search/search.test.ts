import { expect, test } from "vitest";
import { createApiKey } from "../api-keys/create.ts";
import { publishEvent } from "../events/publish.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addReceiver, storedDeliveries, untilIdle } from "../testing/traffic.ts";
import { createUser } from "../users/manage.ts";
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

test("keys and users are found only by those who may list them", async () => {
  const { call } = await createTestInstance();
  const key = await call(createApiKey, { tenantId: "default", name: "CI", role: "view" });
  const user = await call(createUser, {
    tenantId: "default",
    email: "a@example.com",
    role: "view",
    password: "12345678",
  });
  async function titlesFor(role, tenantId) {
    const found = await Promise.all(
      [key, user].map(({ id }) => call(search, { q: id }, { role, tenantId, actor: "test" })),
    );
    return found.flatMap(({ data }) => data.map(({ title }) => title));
  }
  expect(await titlesFor("admin", null)).toEqual(["CI", "a@example.com"]);
  expect(await titlesFor("admin", "default")).toEqual(["CI"]);
  expect(await titlesFor("manage", null)).toEqual([]);
});
