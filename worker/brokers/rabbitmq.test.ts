import { randomUUID } from "node:crypto";
import amqp from "amqplib";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { createEndpoint } from "../../lib/endpoints/create.ts";
import { getSourceActivity } from "../../lib/inbound/activity.ts";
import { getSource } from "../../lib/sources/read.ts";
import { createSource, updateSource } from "../../lib/sources/save.ts";
import { createTestInstance, eventually } from "../../lib/testing/instance.ts";
import { createRabbitmq } from "../../lib/testing/rabbitmq.ts";

const rabbitmq = await createRabbitmq();
beforeAll(() => rabbitmq.start());
afterAll(() => rabbitmq.remove());

async function openChannel() {
  const { port, username } = new URL(rabbitmq.url);
  const connection = await amqp.connect({ hostname: "127.0.0.1", port, username, password: rabbitmq.password });
  onTestFinished(() => connection.close().catch(() => {}));
  return connection.on("error", () => {}).createConfirmChannel();
}

async function setUp(fields = {}) {
  const hookwell = await createTestInstance();
  const exchange = randomUUID();
  const input = { kind: "rabbitmq", name: "bus", url: rabbitmq.url, exchange, ...fields };
  const { id: sourceId, queue } = await hookwell.call(createSource, input);
  const read = () => hookwell.call(getSource, { sourceId });
  return {
    ...hookwell,
    ...{ exchange, queue, sourceId, read },
    reaches: (expected) => eventually(async () => expect(await read()).toMatchObject(expected)),
    events: () =>
      hookwell.sql`select type, data, ordering_key from webhooks.event where source_id is not null order by id`,
    changeConfig: (path) =>
      hookwell.call(createEndpoint, {
        tenantId: "default",
        url: `https://127.0.0.1/${path}`,
        internalAllowlist: ["127.0.0.1"],
      }),
  };
}

const connected = { state: { status: "ok" } };

function send(channel, exchange, id, { topic = "order.created", data = "{}" } = {}) {
  const body = `{"specversion":"1.0","id":"${id}","source":"/shop","type":"${topic}","data":${data}}`;
  channel.publish(exchange, topic, Buffer.from(body), {
    contentType: "application/cloudevents+json",
    persistent: true,
  });
}

it("consumes both modes, drops repeats, passes over what is malformed, and follows a change of topics", async () => {
  const { exchange, sourceId, reaches, events, startWorker, call } = await setUp({ topics: ["order.*"] });
  await startWorker();
  await reaches(connected);
  const channel = await openChannel();
  send(channel, exchange, 1, { data: '{"id": 9007199254740993}' });
  send(channel, exchange, 1);
  send(channel, exchange, 2, { topic: "invoice.paid" });
  channel.publish(exchange, "order.odd", Buffer.from("not\0json"));
  const headers = {
    "ce-specversion": "1.0",
    "ce-id": "3",
    "ce-source": "/shop",
    "ce-type": "paid",
    "ce-subject": "o1",
  };
  channel.publish(exchange, "order.paid", Buffer.from("1.10"), { contentType: "application/json", headers });

  await reaches({ counts: { accepted: 2, duplicate: 1, rejected: 1 } });
  expect(await events()).toEqual([
    { type: "bus.order.created", data: '{"id": 9007199254740993}', orderingKey: null },
    { type: "bus.paid", data: "1.10", orderingKey: "o1" },
  ]);
  const { rejections } = await call(getSourceActivity, { sourceId });
  expect(rejections).toMatchObject([{ reason: "malformed", details: { routingKey: "order.odd" } }]);

  await call(updateSource, { sourceId, topics: ["invoice.*"] });
  await eventually(async () => {
    send(channel, exchange, 4, { topic: "invoice.paid" });
    expect(await events()).toHaveLength(3);
  });
  send(channel, exchange, 5);
  send(channel, exchange, 6, { topic: "invoice.sent" });
  await eventually(async () => expect((await events()).at(-1).type).toBe("bus.invoice.sent"));
  expect(await events()).toHaveLength(4);
});

it("settles nothing that did not commit, and keeps the order when another worker takes over", async () => {
  const { exchange, queue, sql, reaches, events, startWorker } = await setUp();
  const first = await startWorker();
  await reaches(connected);
  await startWorker();
  await sql`alter table webhooks.event add constraint refuse check (data <> '250') not valid`;
  const channel = await openChannel();
  const numbers = Array.from({ length: 500 }, (_, index) => String(index));
  for (const number of numbers) send(channel, exchange, number, { data: number });

  await reaches({ state: { status: "broken" } });
  await first.stop();
  await sql`alter table webhooks.event drop constraint refuse`;
  await eventually(async () => expect((await events()).map(({ data }) => data)).toEqual(numbers));
  expect(await channel.checkQueue(queue)).toMatchObject({ messageCount: 0, consumerCount: 1 });
});

it("says that the password is wrong without showing it, and connects once it is mended", async () => {
  const url = Object.assign(new URL(rabbitmq.url), { password: "mistyped" }).href;
  const { sourceId, reaches, read, startWorker, call } = await setUp({ url });
  await startWorker();
  await reaches({ state: { status: "broken", message: expect.stringContaining("ACCESS_REFUSED") } });
  expect(JSON.stringify(await read())).not.toContain("mistyped");
  await call(updateSource, { sourceId, url: rabbitmq.url });
  await reaches(connected);
});

it("publishes the system tenant's events in order across an outage, and skips them when they come back", async () => {
  const { exchange, reaches, events, startWorker, changeConfig } = await setUp({ publishSystemEvents: true });
  await startWorker();
  await reaches(connected);
  const before = await openChannel();
  await before.assertQueue("audit", { durable: true });
  await before.bindQueue("audit", exchange, "config.endpoint.*");
  const endpoints = [await changeConfig("a")];
  await reaches({ unpublished: 0, counts: { skipped: 1 } });

  await rabbitmq.stop();
  endpoints.push(await changeConfig("b"), await changeConfig("c"));
  await reaches({ unpublished: 2, state: { status: "broken" } });
  await rabbitmq.start();
  await reaches({ unpublished: 0, counts: { skipped: 3 }, ...connected });

  const after = await openChannel();
  for (const { id } of endpoints) {
    const { content } = await after.get("audit");
    expect(JSON.parse(content)).toMatchObject({ specversion: "1.0", type: "config.endpoint.created", data: { id } });
  }
  expect(await after.get("audit")).toBe(false);
  expect(await events()).toEqual([]);
});
