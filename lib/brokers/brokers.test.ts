import { expect, it } from "vitest";
import { allowedAddresses } from "../../worker/brokers/connect.ts";
import { freePort } from "../cluster/free-port.ts";
import { getSource } from "../sources/read.ts";
import { createSource, updateSource } from "../sources/save.ts";
import { readSecrets } from "../sources/secrets.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { storeMessages } from "./incoming.ts";
import { holdLinks, releaseLinks } from "./links.ts";
import { publishWaiting } from "./outgoing.ts";
import { brokerUrlSchema, parseBrokerUrl } from "./url.ts";

// What needs no broker. worker/brokers/rabbitmq.test.ts has the rest.

async function setUp(fields = {}) {
  const hookwell = await createTestInstance();
  const url = `amqp://user:hunter2@127.0.0.1:${await freePort()}/shop`;
  const source = await hookwell.call(createSource, {
    kind: "rabbitmq",
    name: "bus",
    url,
    exchange: "events",
    ...fields,
  });
  return { ...hookwell, url, source, read: () => hookwell.call(getSource, { sourceId: source.id }) };
}

const asMessage = (body) => ({ content: Buffer.from(body), fields: { routingKey: "key" }, properties: {} });

it("reads a URL's parts, and refuses one whose password would show", () => {
  expect(parseBrokerUrl(brokerUrlSchema.parse(" AMQPS://us%40r:p%C3%A4%2F@[::1]:5671/%2F\n"))).toEqual({
    ...{ protocol: "amqps", hostname: "::1", port: 5671 },
    ...{ username: "us@r", password: "pä/", vhost: "%2F" },
  });
  for (const url of ["amqp://user:123/abc@host", "amqp://user:1#a@host", "amqp://user:1?a@host", "https://host"]) {
    expect(brokerUrlSchema.safeParse(url).success).toBe(false);
  }
});

it("allows an internal broker, but never a metadata address", async () => {
  expect(await allowedAddresses("mq.test", async () => ["10.0.0.1"])).toEqual([{ address: "10.0.0.1", family: 4 }]);
  await expect(allowedAddresses("mq.test", async () => ["169.254.169.254"])).rejects.toThrow("never be allowed");
});

it("never shows the password, and keeps it when the shown URL is sent back", async () => {
  const { source, url, call, sql, runtime } = await setUp();
  const reply = await call(updateSource, { sourceId: source.id, url: source.url, topics: ["a.*"] });
  const [row] = await sql`table webhooks.source`;
  expect(JSON.stringify([source, reply, row, await sql`table webhooks.audit_entry`])).not.toContain("hunter2");
  expect(readSecrets(runtime.keyring, { ...row, id: source.id })).toEqual({ url });
});

it("gives a source to one worker at a time", async () => {
  const { sql } = await setUp();
  const held = async (holder, seconds = 60) => (await holdLinks(sql, holder, seconds)).length;
  expect([await held("a"), await held("b"), await held("a", 0), await held("b"), await held("a")]).toEqual([
    1, 0, 1, 1, 0,
  ]);
  await releaseLinks(sql, "b");
  expect(await held("a")).toBe(1);
});

it("stores messages in order, and records the ones that can never be events", async () => {
  const { runtime, source, sql, read } = await setUp();
  const event = (id, data = id, subject = "\\u0000") =>
    asMessage(`{"specversion":"1.0","id":"${id}","source":"/s","type":"t","subject":"${subject}","data":${data}}`);
  const bad = [asMessage("\0"), asMessage([0xff]), asMessage("[]"), event(9, `"${"x".repeat(1024 * 1024)}"`)];
  const messages = [event(3), ...bad, event(1), event(3, 4), event(2)];
  expect([...(await storeMessages(runtime, { ...source, tenantId: "default" }, messages))]).toEqual(bad);
  expect((await sql`select data from webhooks.event order by id`).map(({ data }) => data)).toEqual(["3", "1", "2"]);
  expect((await read()).counts).toMatchObject({
    accepted: 3,
    duplicate: 1,
    rejectedByReason: { malformed: 3, too_large: 1 },
  });
});

it("rejects a numeric id that the client has rounded, which would pass for a repeat of its neighbour", async () => {
  const { runtime, source, read } = await setUp();
  const messages = [2 ** 53 - 1, 2 ** 53, 2 ** 53 + 1].map((id) => ({
    ...asMessage("{}"),
    properties: { headers: { ce_specversion: "1.0", ce_id: id, ce_source: "/s", ce_type: "t" } },
  }));
  const rejected = await storeMessages(runtime, { ...source, tenantId: "default" }, messages);
  expect([...rejected]).toEqual(messages.slice(1));
  expect((await read()).counts).toMatchObject({ accepted: 1, duplicate: 0, rejected: 2 });
});

it("shows a broker that is away, and keeps the system tenant's events until it confirms them", async () => {
  const { runtime, source, sql, read, startWorker } = await setUp({ publishSystemEvents: true });
  expect(source.state.status).toBe("connecting");
  await sql`select webhooks.append_event(tenant, 'a.b', '1.10') from unnest('{system,default}'::text[]) as tenant`;
  const worker = await startWorker();
  const state = { status: "broken", message: expect.stringContaining("ECONNREFUSED") };
  await eventually(async () => expect(await read()).toMatchObject({ unpublished: 1, state }));
  await worker.stop();

  await expect(publishWaiting(sql, source.id, () => Promise.reject(new Error("nack")))).rejects.toThrow("nack");
  const sent = [];
  while (await publishWaiting(sql, source.id, async (messages) => void sent.push(...messages)));
  expect(sent.map(({ routingKey, body }) => [routingKey, `${body}`.slice(-12)])).toEqual([["a.b", '"data":1.10}']]);

  await storeMessages(runtime, { ...source, tenantId: "default" }, [asMessage(sent[0].body)]);
  expect(await read()).toMatchObject({ unpublished: 0, counts: { accepted: 0, skipped: 1 } });
});
