import { expect, test } from "vitest";
import { bulkDeliveries } from "../bulk/start.ts";
import { replayDelivery } from "../deliveries/actions.ts";
import { getDelivery, listDeliveries } from "../deliveries/read.ts";
import { publishEvent } from "../events/publish.ts";
import { getEvent, listEvents } from "../events/read.ts";
import { replayEvent } from "../events/replay.ts";
import { search } from "../search/search.ts";
import { createSubscription } from "../subscriptions/create.ts";
import { deleteSubscription } from "../subscriptions/delete.ts";
import { updateSubscription } from "../subscriptions/update.ts";
import { createTestInstance, instanceAdmin, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, untilIdle } from "../testing/traffic.ts";
import { listEventTypes } from "./read.ts";
import { saveEventType } from "./save.ts";

const tenantId = "default";
const tenantAdmin = { role: "admin", tenantId, actor: "test" };
const customer = { role: "manage", tenantId, actor: "test", isPortal: true };
const forbidden = { code: "forbidden" };

async function subscribe(hookwell, settings, principal = instanceAdmin) {
  const receiver = await addReceiver(hookwell, { eventTypes: undefined });
  const { id } = await hookwell.call(createSubscription, { ...receiver.ref, ...settings }, principal);
  return Object.assign(receiver, { subscription: { tenantId, subscriptionId: id } });
}

/** Returns a function that makes the event of a changed row, and waits until it is sent. */
async function addTableSource(hookwell) {
  const { sql } = hookwell;
  const [{ id }] =
    await sql`insert into webhooks.source (kind, name, config) values ('table', 'orders', '{}') returning id`;
  return async (record, oldRecord = null) => {
    const data = JSON.stringify({ table: "orders", primaryKey: { id: 1 }, changedFields: [], record, oldRecord });
    const [{ eventId }] = await sql`
      select webhooks.public_id('evt', id) as event_id
      from webhooks.append_event(${tenantId}, 'orders.updated', ${data}, source => ${id}) as id`;
    await untilIdle(hookwell);
    return eventId;
  };
}

test("a source's events reach only an instance admin's named subscription, until published to readers", async () => {
  const hookwell = await startHookwell();
  const early = await subscribe(hookwell, { eventTypes: ["orders.updated"] }, tenantAdmin);
  const change = await addTableSource(hookwell);
  const star = await subscribe(hookwell, { eventTypes: ["*"] });
  const named = await subscribe(hookwell, { eventTypes: ["orders.updated"] });
  const counts = () => [early, star, named].map(({ requests }) => requests.length);
  await expect(subscribe(hookwell, { eventTypes: ["orders.*"] }, tenantAdmin)).rejects.toMatchObject(forbidden);
  const loosen = hookwell.call(updateSubscription, { ...named.subscription, filter: null }, tenantAdmin);
  await expect(loosen).rejects.toMatchObject(forbidden);

  const eventId = await change({ id: 1 });
  expect(await hookwell.call(replayEvent, { eventId })).toEqual({ created: 0 });
  expect(counts()).toEqual([0, 0, 1]);

  await hookwell.sql`update webhooks.source set published = true, readers = '{acme}'`;
  await change({ id: 1 });
  expect(counts()).toEqual([0, 0, 1]);
  expect((await hookwell.call(listEvents, {}, tenantAdmin)).data).toEqual([]);

  await hookwell.sql`update webhooks.source set readers = null`;
  await change({ id: 1 });
  expect(counts()).toEqual([1, 1, 2]);
  expect((await hookwell.call(listEvents, {}, tenantAdmin)).data).toHaveLength(3);
});

test("a tenant's key finds no trace of an internal event, and cannot forge one", async () => {
  const hookwell = await startHookwell();
  const change = await addTableSource(hookwell);
  await subscribe(hookwell, { eventTypes: ["orders.*"] });
  await hookwell.call(saveEventType, { name: "orders.deleted" });
  await emit(hookwell.sql, { type: "process.billing.failed" });
  const eventId = await change({ id: 1 });
  const [{ id: deliveryId }] = (await hookwell.call(listDeliveries)).data;
  const call = (operation, input = {}) => hookwell.call(operation, input, tenantAdmin);

  for (const list of [listEvents, listDeliveries, listEventTypes]) expect((await call(list)).data).toEqual([]);
  for (const q of [eventId, deliveryId, "orders.", "billing"]) expect((await call(search, { q })).data).toEqual([]);
  expect((await call(listDeliveries, { status: "pending" })).data).toEqual([]);
  expect(await call(bulkDeliveries, { action: "replay", filter: {}, dryRun: true })).toEqual({ count: 0 });
  for (const one of [getEvent, replayEvent]) await expect(call(one, { eventId })).rejects.toThrow("No such");
  for (const one of [getDelivery, replayDelivery]) await expect(call(one, { deliveryId })).rejects.toThrow("No such");
  for (const type of ["orders.updated", "process.billing.completed", "inbound.github.push"]) {
    await expect(call(publishEvent, { tenantId, type, data: {} })).rejects.toMatchObject(forbidden);
  }

  await hookwell.call(saveEventType, { name: "process.billing.failed", published: true });
  expect((await call(listEventTypes)).data).toMatchObject([{ name: "process.billing.failed", internal: false }]);
  expect((await call(listEvents)).data).toHaveLength(1);
});

test("a record lock opens only to its keys, for the old row too, and never to null", async () => {
  const hookwell = await startHookwell();
  const change = await addTableSource(hookwell);
  await hookwell.sql`update webhooks.source set published = true, lock_columns = '{region}'`;
  const settings = { eventTypes: ["*"], lockKeys: { region: ["eu", "null"] } };
  const keyed = await subscribe(hookwell, settings);
  const keyless = await subscribe(hookwell, { eventTypes: ["*"] });
  await expect(subscribe(hookwell, settings, tenantAdmin)).rejects.toMatchObject(forbidden);

  const [eu, us] = [{ region: "eu" }, { region: "us" }];
  await change({ region: null });
  const eventId = await change(us, eu);
  await change(eu, us);
  await change(eu, eu);
  await change(null, eu);
  await change(null, us);
  expect(keyed.requests.map(({ data }) => [data.record, data.oldRecord])).toEqual([
    [eu, null],
    [eu, eu],
    [null, eu],
  ]);
  expect(keyless.requests).toEqual([]);
  expect(await hookwell.call(getEvent, { eventId }, tenantAdmin)).toMatchObject({ dataHidden: true });
});

test("a customer can neither change an admin's shaping nor get round it with a subscription of its own", async () => {
  const hookwell = await startHookwell();
  const shaped = await subscribe(hookwell, { eventTypes: ["order.*"], excludeFields: ["n"] });
  for (const change of [{ excludeFields: null }, { active: false }, { eventTypes: ["other"] }]) {
    const update = hookwell.call(updateSubscription, { ...shaped.subscription, ...change }, customer);
    await expect(update).rejects.toMatchObject(forbidden);
  }
  await expect(hookwell.call(deleteSubscription, shaped.subscription, customer)).rejects.toMatchObject(forbidden);

  const own = await subscribe(hookwell, { eventTypes: ["*"], detail: "keys_only" }, customer);
  await hookwell.call(updateSubscription, { ...own.subscription, detail: "full" }, customer);
  const filter = { criteria: [{ fieldName: "n", operator: "EQUALS", values: [0] }] };
  const prying = await subscribe(hookwell, { eventTypes: ["order.*"], filter }, customer);
  await emit(hookwell.sql);
  await untilIdle(hookwell);
  await emit(hookwell.sql, { type: "other" });
  await untilIdle(hookwell);
  expect(own.requests.map(({ data }) => data)).toEqual([{}, { n: 0 }]);
  expect(prying.requests).toEqual([]);
});

test.each(["process.*", "process.payroll.*", "inbound.*"])(
  "a tenant cannot loosen an instance admin's subscription to %s",
  async (group) => {
    const hookwell = await createTestInstance();
    const settings = { eventTypes: [group], excludeFields: ["salary"] };
    const loosen = ({ subscription }) =>
      hookwell.call(updateSubscription, { ...subscription, excludeFields: null }, tenantAdmin);
    await expect(loosen(await subscribe(hookwell, settings))).rejects.toMatchObject(forbidden);
    expect(await loosen(await subscribe(hookwell, settings, tenantAdmin))).toMatchObject({ excludeFields: null });
  },
);
