import { expect, test } from "vitest";
import { listAttempts } from "../attempts/list.ts";
import { replayDelivery } from "../deliveries/actions.ts";
import { getDelivery } from "../deliveries/read.ts";
import {
  addDeliveries,
  addIdleEndpoint,
  countRows,
  readAllPages,
  recordAttempt,
  routeAll,
} from "../testing/history.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, storedDeliveries, untilIdle } from "../testing/traffic.ts";
import { eraseEvent } from "./erase.ts";
import { getEvent, listEvents } from "./read.ts";
import { replayEvent } from "./replay.ts";

test("events are listed newest first, by tenant, type, key and time", async () => {
  const hookwell = await createTestInstance();
  const [first, second] = await emit(hookwell.sql, { count: 2, key: "a" });
  await hookwell.advanceClock(7200);
  const [paid] = await emit(hookwell.sql, { type: "order.paid" });
  const [foreign] = await emit(hookwell.sql, { tenant: "acme" });
  const between = new Date(Date.now() + 3_600_000).toISOString();
  const ids = async (filter) => (await readAllPages(hookwell, listEvents, { limit: 1, ...filter })).map(({ id }) => id);

  expect(await ids({})).toEqual([foreign, paid, second, first]);
  expect(await ids({ tenantId: "default", since: between })).toEqual([paid]);
  expect(await ids({ until: between })).toEqual([second, first]);
  expect(await ids({ type: "order.paid" })).toEqual([paid]);
  expect(await ids({ orderingKey: "a" })).toEqual([second, first]);
  await expect(ids({ since: "2027-01-02 03:04" })).rejects.toThrow("with its offset");
  await expect(hookwell.call(getEvent, { tenantId: "default", eventId: foreign })).rejects.toThrow("No such event");
});

test("an event shows how far it has come", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  await addIdleEndpoint(hookwell);
  const [eventId] = await emit(hookwell.sql);
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({
    routing: "waiting",
    data: { text: '{"n" : 0}' },
    deliveryCounts: { total: 0 },
  });

  await routeAll(hookwell);
  await recordAttempt(hookwell, (await storedDeliveries(hookwell)).slice(1), "dead_letter");
  const { routing, deliveryCounts } = await hookwell.call(getEvent, { eventId });
  expect(routing).toBe("routed");
  expect(deliveryCounts).toEqual({ total: 2, pending: 1, retrying: 0, delivered: 0, dead_letter: 1, cancelled: 0 });
});

test("a replay adds only the deliveries that are missing", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const [{ eventId }] = await addDeliveries(hookwell);
  await hookwell.sql`update webhooks.event set set_aside_reason = 'It broke.'`;
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({ routing: "set_aside" });
  const { id: endpointId } = await addIdleEndpoint(hookwell);
  await addIdleEndpoint(hookwell);
  await addIdleEndpoint(hookwell, { eventTypes: ["other"] });

  expect(await hookwell.call(replayEvent, { eventId, endpointId })).toEqual({ created: 1 });
  const replays = await Promise.all([1, 2, 3].map(() => hookwell.call(replayEvent, { eventId })));
  expect(replays.map(({ created }) => created).sort()).toEqual([0, 0, 1]);
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({ routing: "routed", deliveryCounts: { total: 3 } });
});

test("a replay leaves an event that is still in the outbox to the router", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const [eventId] = await emit(hookwell.sql);
  expect(await hookwell.call(replayEvent, { eventId })).toEqual({ created: 0 });
  await routeAll(hookwell);
  expect(await countRows(hookwell, "queue")).toBe(1);
});

test("erasing an event removes every copy of its data, and nothing of it is sent again", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell, { bodyFormat: "data" });
  await addIdleEndpoint(hookwell, { bodyFormat: "data" });
  const [finished, waiting] = await addDeliveries(hookwell);
  const [untouched] = await addDeliveries(hookwell, { from: 1 });
  await recordAttempt(hookwell, [finished], "delivered");
  const { eventId } = finished;
  const manager = { role: "manage", tenantId: "default", actor: "test" };
  await expect(hookwell.call(eraseEvent, { eventId }, manager)).rejects.toMatchObject({ status: 403 });

  expect(await hookwell.call(eraseEvent, { eventId })).toEqual({ id: eventId, cancelled: 1 });
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({
    data: { text: "null" },
    erasedAt: expect.any(String),
  });
  expect(await hookwell.sql`select distinct body from webhooks.delivery where event_id = ${eventId}`).toEqual([
    { body: null },
  ]);
  expect((await hookwell.call(listAttempts)).data).toMatchObject([{ outcome: "succeeded", responseExcerpt: null }]);
  expect(await hookwell.call(getDelivery, { deliveryId: waiting.id })).toMatchObject({
    status: "cancelled",
    body: null,
  });
  expect(await hookwell.call(getDelivery, { deliveryId: untouched.id })).toMatchObject({ body: '{"n" : 1}' });
  await expect(hookwell.call(replayEvent, { eventId })).rejects.toThrow("erased");
  await expect(hookwell.call(replayDelivery, { deliveryId: finished.id })).rejects.toThrow("erased");

  const [unrouted] = await emit(hookwell.sql);
  await hookwell.call(eraseEvent, { eventId: unrouted });
  expect(await countRows(hookwell, "outbox")).toBe(0);
});

test("a reply that comes after the erasure is not stored", async () => {
  const hookwell = await startHookwell();
  let answer;
  const receiver = await addReceiver(hookwell, {
    respond(request, response) {
      answer = () => response.writeHead(400).end(request.body);
    },
  });
  const [eventId] = await emit(hookwell.sql);
  await eventually(() => expect(receiver.requests).toHaveLength(1));

  await hookwell.call(eraseEvent, { eventId });
  answer();
  await untilIdle(hookwell);
  expect((await hookwell.call(listAttempts)).data).toMatchObject([{ outcome: "interrupted", responseExcerpt: null }]);
});
