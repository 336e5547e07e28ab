import { expect, test } from "vitest";
import { createApi } from "../api/app.ts";
import { getDelivery, listDeliveries } from "../deliveries/read.ts";
import { publishEvent, publishEvents } from "../events/publish.ts";
import { getEvent, listEvents } from "../events/read.ts";
import { replayEvent } from "../events/replay.ts";
import { sendTestEvent } from "../events/send-test.ts";
import { previewSubscription } from "../subscriptions/preview.ts";
import { addIdleEndpoint, routeAll } from "../testing/history.ts";
import { createTestInstance, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, untilIdle, untilStatuses } from "../testing/traffic.ts";
import { getEventType, listEventTypes } from "./read.ts";
import { deleteEventType, saveEventType } from "./save.ts";

const name = "order.created";
const tenantId = "default";
const needsId = { type: "object", required: ["id"] };

test("REST keeps a type's JSON as written, refuses data by its path, and stores a valid trace context", async () => {
  const hookwell = await createTestInstance();
  const api = createApi(hookwell.runtime);
  const send = (method, path, body, headers) =>
    api.request(`/api/v1${path}`, {
      method,
      body,
      headers: { authorization: `Bearer ${hookwell.env.WEBHOOKS_ADMIN_API_KEY}`, ...headers },
    });
  const example = '{"id":9007199254740993}';
  const saved = await send("POST", "/event-types", `{"name":"a/b","schema":{"required":["id"]},"example":${example}}`);
  expect(await saved.text()).toContain(example);
  expect((await send("GET", "/event-types/a%2Fb")).status).toBe(200);

  const refused = await send("POST", "/tenants/default/events", '{"type":"a/b","data":{}}');
  expect(await refused.json()).toMatchObject({ status: 422, errors: [{ path: "data.id", message: "Required." }] });

  const trace = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  for (const traceparent of [trace, "nonsense"]) {
    await send("POST", "/tenants/default/events", `{"type":"a/b","data":${example}}`, { traceparent });
  }
  const stored = await hookwell.sql`select traceparent from webhooks.event order by created_at`;
  expect(stored.map(({ traceparent }) => traceparent)).toEqual([trace, null]);
});

test("saving changes the given fields, warns, and checks the example; unregistered types are listed", async () => {
  const hookwell = await createTestInstance();
  await emit(hookwell.sql, { type: "seen.only" });
  await hookwell.call(saveEventType, { name, description: "An order", schema: { type: "object" } });
  await expect(hookwell.call(saveEventType, { name, schema: needsId, onlyAdditive: true })).rejects.toMatchObject({
    code: "schema_not_additive",
  });
  expect(await hookwell.call(saveEventType, { name, schema: needsId })).toMatchObject({
    description: "An order",
    warnings: ["data.id is now required."],
  });
  await expect(hookwell.call(saveEventType, { name, example: {} })).rejects.toThrow("example.id: Required.");
  await expect(hookwell.call(saveEventType, { name, published: true })).rejects.toThrow("published: ");
  const events = [{ id: 1 }, {}].map((data) => ({ type: name, data }));
  await expect(hookwell.call(publishEvents, { tenantId, events })).rejects.toThrow("events.1.data.id: Required.");

  const page = await hookwell.call(listEventTypes, { limit: 1 });
  expect(page.data).toMatchObject([{ name, registered: true, example: null }]);
  const rest = await hookwell.call(listEventTypes, { cursor: page.nextCursor });
  expect(rest.data).toMatchObject([{ name: "seen.only", registered: false }]);
  await hookwell.call(deleteEventType, { name });
  await expect(hookwell.call(getEventType, { name })).rejects.toThrow("No such event type");
});

test("an event from SQL that does not fit is set aside, and replayed with its version once mended", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_STRICT_EVENT_TYPES: "true" });
  const receiver = await addReceiver(hookwell);
  await hookwell.call(saveEventType, { name, schema: needsId });
  await expect(hookwell.call(publishEvent, { tenantId, type: "other", data: 1 })).rejects.toThrow("type: Is not in");
  await emit(hookwell.sql, { type: "other" });
  const [eventId] = await emit(hookwell.sql);
  await untilIdle(hookwell);
  const reasons = (await hookwell.call(listEvents, { setAside: true })).data.map((event) => event.setAsideReason);
  expect(reasons.sort()).toEqual(["data.id: Required.", expect.stringContaining("type: Is not in")]);
  expect(await hookwell.call(replayEvent, { eventId })).toEqual({ created: 0 });

  await hookwell.call(saveEventType, { name, schema: null, version: 2 });
  expect(await hookwell.call(replayEvent, { eventId })).toEqual({ created: 1 });
  await untilStatuses(hookwell, { delivered: 1 });
  await hookwell.call(saveEventType, { name, version: "later" });
  const [{ id: deliveryId }] = (await hookwell.call(listDeliveries)).data;
  expect(receiver.requests[0].body).toContain(',"version":2,"data":');
  expect((await hookwell.call(getDelivery, { deliveryId })).body).toBe(receiver.requests[0].body);
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({ routing: "routed" });
});

test("personal data is hidden from the view role, and a preview shows others the match and the body", async () => {
  const hookwell = await startHookwell();
  await addReceiver(hookwell);
  await hookwell.call(saveEventType, { name, personalData: true });
  const [eventId] = await emit(hookwell.sql, { count: 2 });
  await untilStatuses(hookwell, { delivered: 2 });
  const [{ id: deliveryId }] = (await hookwell.call(listDeliveries)).data;
  const filter = { criteria: [{ fieldName: "n", operator: "EQUALS", values: [1] }] };
  const draft = { tenantId, eventTypes: ["order.*"], filter, excludeFields: ["n"] };

  const viewer = { role: "view", tenantId: null, actor: "test" };
  expect(await hookwell.call(getEvent, { eventId }, viewer)).toMatchObject({
    data: { text: "null" },
    dataHidden: true,
  });
  expect(await hookwell.call(getDelivery, { deliveryId }, viewer)).toMatchObject({ body: null, bodyHidden: true });
  expect(await hookwell.call(previewSubscription, draft, viewer)).toEqual({ data: [] });

  const manager = { ...viewer, role: "manage" };
  expect(await hookwell.call(getEvent, { eventId }, manager)).toMatchObject({ dataHidden: false });
  const { data } = await hookwell.call(previewSubscription, draft, manager);
  expect(data.find(({ matches }) => matches).body).toMatch(/"data":\{\}\}$/);
  expect(data.find(({ matches }) => !matches)).toMatchObject({ eventId, body: null });
});

test("a test from the portal carries the type's example and nothing else, so many times an hour", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_PORTAL_TESTS_PER_HOUR: "1" });
  const receiver = await addReceiver(hookwell);
  await hookwell.call(saveEventType, { name, example: { id: 7 } });
  const customer = { role: "manage", tenantId, actor: "test", isPortal: true };
  const send = (fields) => hookwell.call(sendTestEvent, { ...receiver.ref, ...fields }, customer);
  await expect(send({ data: 1 })).rejects.toThrow("no other data");
  await expect(send({ type: "made.up" })).rejects.toThrow("No such event type");
  await send({ type: name });
  expect(receiver.requests[0].data).toEqual({ id: 7 });
  await expect(send({})).rejects.toMatchObject({ code: "rate_limited" });
});

test("an event that is replayed to one endpoint stays set aside for the others", async () => {
  const hookwell = await createTestInstance();
  const [{ id: endpointId }] = [await addIdleEndpoint(hookwell), await addIdleEndpoint(hookwell)];
  await hookwell.call(saveEventType, { name, schema: needsId });
  const [eventId] = await emit(hookwell.sql);
  await routeAll(hookwell);
  await hookwell.call(saveEventType, { name, schema: null });

  expect(await hookwell.call(replayEvent, { eventId, endpointId })).toEqual({ created: 1 });
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({ routing: "set_aside" });
  expect(await hookwell.call(replayEvent, { eventId })).toEqual({ created: 1 });
  expect(await hookwell.call(getEvent, { eventId })).toMatchObject({ routing: "routed" });
});
