import { once } from "node:events";
import { connect as connectSocket, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../db/database.ts";
import { RawJson } from "../json/raw.ts";
import { addIdleEndpoint, countRows } from "../testing/history.ts";
import { createTestInstance, instanceAdmin } from "../testing/instance.ts";
import { publishEvent, publishEvents } from "./publish.ts";

const order = { tenantId: "acme", type: "order.created", data: { id: 42 } };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const textOfBytes = (bytes) => "x".repeat(bytes - 2);

/** Runs `hold` in a transaction that stays open until the returned function commits it. */
async function holdOpen({ sql }, hold) {
  const connection = await sql.reserve();
  await connection`begin`;
  await hold(connection);
  return async () => {
    await connection`commit`;
    connection.release();
  };
}

test("a publish stores the event, its outbox row and its tenant, and no audit row", async () => {
  const hookwell = await createTestInstance();
  const { id, duplicate } = await hookwell.call(publishEvent, { ...order, orderingKey: "42" });

  expect(duplicate).toBe(false);
  expect(
    await hookwell.sql`
      select webhooks.public_id('evt', event.id) as id, tenant.id as tenant, type, data, ordering_key
      from webhooks.event join webhooks.outbox on event_id = event.id join webhooks.tenant on tenant.id = event.tenant_id`,
  ).toEqual([{ id, tenant: "acme", type: "order.created", data: '{"id":42}', orderingKey: "42" }]);
  expect(await countRows(hookwell, "audit_entry")).toBe(0);
});

test("concurrent publishes share transactions, and each gets its own event's id", async () => {
  const hookwell = await createTestInstance();
  const receipts = await Promise.all(
    times(600, (n) => hookwell.call(publishEvent, { ...order, data: n, idempotencyKey: n % 2 ? `key-${n}` : null })),
  );

  const rows = await hookwell.sql`
    select webhooks.public_id('evt', id) as id, xmin::text as transaction from webhooks.event order by data::int`;
  expect(receipts.map(({ id }) => id)).toEqual(rows.map(({ id }) => id));
  expect(new Set(rows.map((row) => row.transaction)).size).toBeLessThan(10);
});

test("one key makes one event in each tenant, and is free after a refusal", async () => {
  const hookwell = await createTestInstance();
  const keyed = { ...order, idempotencyKey: "once" };
  await expect(hookwell.call(publishEvent, { ...keyed, type: "not a type" })).rejects.toMatchObject({ status: 422 });

  const receipts = await Promise.all(times(20, () => hookwell.call(publishEvent, keyed)));
  expect(new Set(receipts.map(({ id }) => id)).size).toBe(1);
  expect(receipts.filter(({ duplicate }) => !duplicate)).toHaveLength(1);

  expect(await hookwell.call(publishEvent, { ...keyed, tenantId: "globex" })).toMatchObject({ duplicate: false });
  for (const change of [{ data: 1 }, { type: "order.paid" }, { orderingKey: "a" }]) {
    await expect(hookwell.call(publishEvent, { ...keyed, ...change })).rejects.toMatchObject({
      code: "idempotency_conflict",
      message: expect.stringContaining(receipts[0].id),
    });
  }
  expect(await countRows(hookwell, "outbox")).toBe(2);
});

test("refusals name their cause and store nothing", async () => {
  const hookwell = await createTestInstance();
  const { id: endpointId } = await addIdleEndpoint(hookwell);
  await hookwell.sql`insert into webhooks.tenant (id, deleted_at) values ('gone', now())`;
  const nested = (depth) => new RawJson("[".repeat(depth) + "]".repeat(depth));

  for (const [change, status, text] of [
    [{ data: textOfBytes(2 ** 20 + 1) }, 413, "1 MiB"],
    [{ data: "é".repeat(2 ** 19) }, 413, "1 MiB"],
    [{ data: nested(65) }, 422, "limit of 64"],
    [{ data: undefined }, 422, "data: Required."],
    [{ idempotencyKey: "" }, 422, "idempotencyKey"],
    [{ tenantId: "system" }, 403, "reserved"],
    [{ tenantId: "gone" }, 404, "deleted"],
    [{ endpointId }, 404, "No such endpoint"],
  ]) {
    await expect(hookwell.call(publishEvent, { ...order, ...change })).rejects.toMatchObject({
      status,
      message: expect.stringContaining(text),
    });
  }
  expect(await hookwell.sql`select from webhooks.event where type not like 'config.%'`).toHaveLength(0);
  expect(await hookwell.sql`select id from webhooks.tenant where id = 'acme'`).toEqual([]);

  await hookwell.call(publishEvent, { ...order, data: textOfBytes(2 ** 20) });
  await hookwell.call(publishEvent, { ...order, data: nested(64) });
});

test("a request that the database refuses fails alone", async () => {
  const hookwell = await createTestInstance();
  await hookwell.sql`alter table webhooks.event add check (data <> '7')`;
  const results = await Promise.allSettled(times(20, (n) => hookwell.call(publishEvent, { ...order, data: n })));
  expect(results.map(({ status }) => status)).toEqual(times(20, (n) => (n === 7 ? "rejected" : "fulfilled")));
  expect(await countRows(hookwell, "event")).toBe(19);
});

test("a key or a tenant that an open transaction holds keeps no other publish waiting", async () => {
  const hookwell = await createTestInstance();
  const commit = await holdOpen(hookwell, async (sql) => {
    await sql`select webhooks.emit('order.created', '7', idempotency_key => 'key-7')`;
    await sql`update webhooks.tenant set routing_version = 1 where id = 'default'`;
  });
  const publish = (n) =>
    hookwell.call(publishEvent, { ...order, tenantId: "default", data: n, idempotencyKey: `key-${n}` });

  const results = await Promise.allSettled(times(20, publish));
  expect(results.map(({ reason }) => reason?.status)).toEqual(times(20, (n) => (n === 7 ? 503 : undefined)));
  await commit();
  expect(await publish(7)).toMatchObject({ duplicate: true });
});

test("when the answer to a commit is lost, only an event with a key is tried again", async () => {
  const hookwell = await createTestInstance();
  const url = new URL(hookwell.env.DATABASE_URL);
  const target = { host: url.hostname, port: Number(url.port) };
  let losesNextAnswer = false;
  const proxy = createServer((client) => {
    const server = connectSocket(target);
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => server.destroy()).pipe(server);
    server.on("data", (answer) => {
      if (!losesNextAnswer || !answer.includes("evt_")) return client.write(answer);
      losesNextAnswer = false;
      client.destroy();
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  url.port = proxy.address().port;
  const db = connect(url.href);
  onTestFinished(() => db.sql.end({ timeout: 1 }).finally(() => proxy.close()));
  const publish = (input) => {
    losesNextAnswer = true;
    return publishEvent.call({ ...hookwell.runtime, db }, instanceAdmin, input);
  };

  await expect(publish(order)).rejects.toMatchObject({ status: 503 });
  expect(await countRows(hookwell, "event")).toBe(1);
  expect(await publish({ ...order, idempotencyKey: "safe" })).toMatchObject({ duplicate: true });
  expect(await countRows(hookwell, "event")).toBe(2);
});

test("past ten thousand unanswered publishes, more are refused until those are done", async () => {
  const hookwell = await createTestInstance();
  const results = await Promise.allSettled(times(10_005, () => hookwell.call(publishEvent, order)));
  expect(results.flatMap(({ reason }) => reason?.status ?? [])).toEqual([429, 429, 429, 429, 429]);
  await hookwell.call(publishEvent, order);
  expect(await countRows(hookwell, "event")).toBe(10_001);
});

const keyedEvent = (n) => ({ type: "order.created", data: n, idempotencyKey: `key-${n}` });

test("a batch keeps its order, and a key repeated in it is a duplicate", async () => {
  const hookwell = await createTestInstance();
  const { data } = await hookwell.call(publishEvents, { tenantId: "acme", events: [3, 1, 2, 3].map(keyedEvent) });

  const rows = await hookwell.sql`
    select webhooks.public_id('evt', id) as id, data from webhooks.outbox join webhooks.event on id = event_id
    order by position`;
  expect(rows.map((row) => row.data)).toEqual(["3", "1", "2"]);
  expect(data).toEqual([...rows.map(({ id }) => ({ id, duplicate: false })), { id: rows[0].id, duplicate: true }]);
});

test("a batch is all or none, and its refusal points at the event", async () => {
  const hookwell = await createTestInstance();
  const refusal = (events) => expect(hookwell.call(publishEvents, { tenantId: "acme", events })).rejects;
  const large = (bytes) => ({ type: "a", data: textOfBytes(bytes) });

  await refusal([keyedEvent(1), { ...keyedEvent(1), data: 2 }]).toMatchObject({
    status: 409,
    errors: [{ path: "events.1.idempotencyKey" }],
  });
  await refusal([keyedEvent(1), large(2 ** 20 + 1)]).toMatchObject({
    status: 413,
    errors: [{ path: "events.1.data" }],
  });
  await refusal(times(9, () => large(2 ** 20))).toThrow("8 MiB");
  await refusal(times(1001, keyedEvent)).toThrow("1,000");
  await refusal([]).toThrow("at least one");
  expect(await countRows(hookwell, "event")).toBe(0);
});

test("batches that take the same keys in opposite orders both succeed", async () => {
  const hookwell = await createTestInstance();
  const events = times(1000, keyedEvent);
  const [forward, backward] = await Promise.all(
    [events, events.toReversed()].map((batch) => hookwell.call(publishEvents, { tenantId: "default", events: batch })),
  );
  expect(forward.data.map(({ id }) => id)).toEqual(backward.data.map(({ id }) => id).reverse());
  expect(await countRows(hookwell, "outbox")).toBe(1000);
});
