import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { updateEndpoint } from "../lib/endpoints/update.ts";
import { createSubscription } from "../lib/subscriptions/create.ts";
import { eventually, startHookwell } from "../lib/testing/instance.ts";
import {
  addReceiver,
  emit,
  storedAttempts,
  storedDeliveries,
  untilIdle,
  untilStatuses,
} from "../lib/testing/traffic.ts";

test("an event arrives signed, in its envelope, and its attempt is recorded", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, {
    headers: { Authorization: "Bearer receiver-token" },
    respond: (_, response) => void response.writeHead(200, { "x-request-id": "r1" }).end("thanks"),
  });
  const data = '{"z":1,"10":2,"2":3,"id":9007199254740993,"amount":1.10,"text":"a\\u0000b é"}';
  const [{ id }] = await hookwell.sql`select webhooks.emit('order.created', ${data}::text) as id`;
  await untilStatuses(hookwell, { delivered: 1 });

  const [request] = receiver.requests;
  const [{ createdAt }] = await hookwell.sql`select created_at from webhooks.event where id = ${id}`;
  expect(request.body).toBe(
    `{"id":"${id}","type":"order.created","timestamp":"${createdAt.toISOString()}","data":${data}}`,
  );
  expect(new Webhook(receiver.endpoint.secret).verify(request.body, request.headers).id).toBe(id);
  expect(request.headers).toMatchObject({
    "content-type": "application/json",
    "user-agent": expect.stringMatching(/^Hookwell\/\d/),
    "webhook-id": id,
    "webhook-attempt": "1",
    authorization: "Bearer receiver-token",
  });

  const [attempt] = await storedAttempts(hookwell);
  expect(attempt).toMatchObject({
    number: 1,
    outcome: "succeeded",
    httpStatus: 200,
    url: `${receiver.url}/hook`,
    address: "127.0.0.1",
    responseExcerpt: "thanks",
    responseHeaders: expect.stringContaining("x-request-id: r1"),
    requestHeaders: expect.stringContaining(`webhook-id: ${id}`),
  });
  expect(JSON.stringify(attempt)).not.toContain("receiver-token");
});

test("an endpoint gets each matching event once, and none of another tenant's", async () => {
  const hookwell = await startHookwell();
  const orders = await addReceiver(hookwell, { eventTypes: ["order.*", "order.item.added"] });
  await hookwell.call(createSubscription, { ...orders.ref, eventTypes: ["order.created"] });
  const stranger = await addReceiver(hookwell, { tenantId: "globex" });
  for (const type of ["order.created", "order.item.added", "order", "orders.created", "invoice.paid"]) {
    await emit(hookwell.sql, { type });
  }
  await untilIdle(hookwell);

  const types = orders.requests.map(({ body }) => JSON.parse(body).type);
  expect(types.sort()).toEqual(["order.created", "order.item.added"]);
  expect(stranger.requests).toEqual([]);
});

test("a filter tells apart numbers that JavaScript cannot, and the oldest matching subscription shapes", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { eventTypes: undefined });
  const filter = { criteria: [{ fieldName: "id", operator: "EQUALS", values: [9007199254740993n] }] };
  await hookwell.call(createSubscription, { ...receiver.ref, eventTypes: ["*"], filter, excludeFields: ["card"] });
  await hookwell.call(createSubscription, { ...receiver.ref, eventTypes: ["*"], filter });
  await hookwell.sql`select webhooks.emit('a', '{"id":9007199254740992}')`;
  await hookwell.sql`select webhooks.emit('a', ${'{"id":9007199254740993,"card":"4242","note":"a\\u0000b"}'}::text)`;
  await untilIdle(hookwell);

  expect(receiver.requests.map(({ body }) => body.split('"data":')[1])).toEqual([
    '{"id":9007199254740993,"note":"a\\u0000b"}}',
  ]);
});

test("a rolled-back event is never sent, and one that commits late still is", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell);
  const rolledBack = hookwell.sql.begin(async (tx) => {
    await emit(tx, { from: 1 });
    throw new Error("changed my mind");
  });
  await expect(rolledBack).rejects.toThrow("changed my mind");
  await hookwell.sql.begin(async (tx) => {
    await emit(tx, { from: 2 });
    await emit(hookwell.sql, { from: 3 });
    await untilStatuses(hookwell, { delivered: 1 });
  });
  await untilIdle(hookwell);

  expect(receiver.requests.map(({ data }) => data.n)).toEqual([3, 2]);
});

test("publishing to a new tenant from SQL creates it", async () => {
  const hookwell = await startHookwell();
  await emit(hookwell.sql, { tenant: "initech" });
  await untilIdle(hookwell);
  expect(await hookwell.sql`select from webhooks.tenant where id = 'initech'`).toHaveLength(1);
});

test("a subscription applies to every event published after it was saved", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { eventTypes: ["warm.up"] });
  for (let round = 0; round < 10; round++) {
    await emit(hookwell.sql, { type: "warm.up" });
    await hookwell.call(createSubscription, { ...receiver.ref, eventTypes: [`round.${round}`] });
    await emit(hookwell.sql, { type: `round.${round}` });
  }
  await untilStatuses(hookwell, { delivered: 20 });
});

test("events of more tenants than one batch takes are all routed", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { tenantId: "zz" });
  await hookwell.sql`select webhooks.emit('a', '{}', 't' || n) from generate_series(1, 450) as n`;
  await emit(hookwell.sql, { tenant: "zz" });
  await untilIdle(hookwell);
  expect(receiver.requests).toHaveLength(1);
  expect(await hookwell.sql`select from webhooks.tenant`).toHaveLength(453);
});

test("large events all arrive, a bounded number at a time", async () => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell, { bodyFormat: "data" });
  await hookwell.sql`select webhooks.emit('a', to_json(repeat('x', 1048574))) from generate_series(1, 60)`;
  await untilStatuses(hookwell, { delivered: 60 });
  expect(new Set(receiver.requests.map(({ body }) => body.length))).toEqual(new Set([1048576]));
});

test("hanging endpoints delay neither their own tenant's healthy one nor another tenant", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_WORKER_CONCURRENCY: "60" });
  const hanging = [];
  for (let n = 0; n < 10; n++) {
    hanging.push(await addReceiver(hookwell, { eventTypes: ["slow"], timeoutSeconds: 60, respond: () => {} }));
  }
  const sibling = await addReceiver(hookwell, { eventTypes: ["fast"] });
  const neighbour = await addReceiver(hookwell, { tenantId: "globex" });
  await emit(hookwell.sql, { type: "slow", count: 200 });
  await eventually(() => expect(hanging.every(({ requests }) => requests.length > 0)).toBe(true));

  await emit(hookwell.sql, { type: "fast", count: 50 });
  await emit(hookwell.sql, { tenant: "globex", count: 50 });
  await eventually(() => expect([sibling.requests.length, neighbour.requests.length]).toEqual([50, 50]));
  expect(hanging.flatMap(({ requests }) => requests).length).toBeLessThanOrEqual(30);
});

test("a tenant with more hanging endpoints than there are slots leaves some for others", async () => {
  const hookwell = await startHookwell({ WEBHOOKS_WORKER_CONCURRENCY: "12" });
  const hanging = [];
  for (let n = 0; n < 20; n++) hanging.push(await addReceiver(hookwell, { timeoutSeconds: 60, respond: () => {} }));
  const neighbour = await addReceiver(hookwell, { tenantId: "globex" });
  await emit(hookwell.sql, { count: 5 });
  await eventually(() => expect(hanging.flatMap(({ requests }) => requests).length).toBeGreaterThanOrEqual(8));

  await emit(hookwell.sql, { tenant: "globex", count: 20 });
  await eventually(() => expect(neighbour.requests).toHaveLength(20));
});

test("claims that cannot start are withdrawn, and go to the endpoint's new URL", async () => {
  const hookwell = await startHookwell();
  const stuck = [];
  const first = await addReceiver(hookwell, {
    maxConcurrency: 2,
    respond: (_, response) => (first.requests.length <= 100 ? 204 : void stuck.push(response)),
  });
  const second = await addReceiver(hookwell, { eventTypes: undefined });
  await emit(hookwell.sql, { count: 400 });
  await eventually(async () => {
    expect(stuck).toHaveLength(2);
    expect(await storedAttempts(hookwell)).toHaveLength(102);
  });

  await hookwell.call(updateEndpoint, { ...first.ref, url: `${second.url}/moved` });
  for (const response of stuck) response.end();
  await untilStatuses(hookwell, { delivered: 400 });
  expect([first.requests.length, second.requests.length]).toEqual([102, 298]);
  expect((await storedDeliveries(hookwell)).every(({ attemptCount }) => attemptCount === 1)).toBe(true);
});
