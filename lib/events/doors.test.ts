import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { serve } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { createApi } from "../api/app.ts";
import { createWebhooks, rawJson } from "../index.ts";
import { createSubscription } from "../subscriptions/create.ts";
import { countRows } from "../testing/history.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, untilStatuses } from "../testing/traffic.ts";

const exact = '{"z":1,"10":2,"2":3,"id":9007199254740993,"amount":1.10}';
const withNul = '"a\\u0000b"';
const fixtures = new URL("../json/fixtures/", import.meta.url);
const texts = [
  exact,
  withNul,
  ...["[]", '"x"', "0", "false", "null"],
  ...readdirSync(fixtures)
    .filter((name) => name.endsWith(".json"))
    .map((name) => readFileSync(new URL(name, fixtures), "utf8")),
];

const dataOf = ({ body }) => body.slice(body.indexOf(',"data":') + ',"data":'.length, -1);

/** The API on a loopback port. With a body, a request is a POST. */
async function listen(hookwell) {
  const server = serve({ fetch: createApi(hookwell.runtime).fetch, port: 0, hostname: "127.0.0.1" });
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return async (path, body, { headers, method = body === undefined ? "GET" : "POST" } = {}) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/api/v1/tenants/default${path}`, {
      method,
      body: body && Buffer.from(body),
      headers: { authorization: `Bearer ${hookwell.env.WEBHOOKS_ADMIN_API_KEY}`, ...headers },
    });
    const text = await response.text();
    return { status: response.status, text, json: text && JSON.parse(text) };
  };
}

const asEvent = (text) => `{"type":"sample","data":${text}}`;

/** Each publishes all of `texts` and returns the events' ids. */
const doors = {
  async REST(hookwell) {
    const request = await listen(hookwell);
    return Promise.all(texts.map(async (text) => (await request("/events", asEvent(text))).json.id));
  },
  async "a REST batch"(hookwell) {
    const request = await listen(hookwell);
    return (await request("/events/batch", `{"events":[${texts.map(asEvent)}]}`)).json.data.map(({ id }) => id);
  },
  async "the library"({ env }) {
    const webhooks = createWebhooks({ databaseUrl: env.DATABASE_URL });
    onTestFinished(() => webhooks.close());
    return Promise.all(texts.map(async (text) => (await webhooks.fire("sample", rawJson(text))).id));
  },
  async SQL({ sql }) {
    const rows = await sql`select webhooks.emit('sample', text) as id from unnest(${texts}::text[]) as text`;
    return rows.map(({ id }) => id);
  },
};

test.each(Object.keys(doors))("any JSON text published through %s arrives unchanged", async (door) => {
  const hookwell = await startHookwell();
  const receiver = await addReceiver(hookwell);
  const ids = await doors[door](hookwell);

  await untilStatuses(hookwell, { delivered: 102 });
  const arrived = new Map(receiver.requests.map((request) => [request.id, dataOf(request)]));
  expect(ids.map((id) => arrived.get(id))).toEqual(texts.map((text) => text.trim()));
});

test("digits and key order survive a filter, a retry and the API's replies", async () => {
  const hookwell = await startHookwell();
  const request = await listen(hookwell);
  const respond = ({ headers }) => (headers["webhook-attempt"] === "1" ? 500 : 204);
  const receiver = await addReceiver(hookwell, { respond, retrySchedule: [1], eventTypes: undefined });
  const filter = rawJson('{"criteria":[{"fieldName":"id","operator":"NOT_EQUALS","values":[9007199254740992]}]}');
  await hookwell.call(createSubscription, { ...receiver.ref, eventTypes: ["*"], filter });

  await request("/events", asEvent(exact.replace("993", "992")));
  await request("/events", asEvent(withNul));
  const { status, json: event } = await request("/events", asEvent(exact));
  expect(status).toBe(202);
  await untilStatuses(hookwell, { delivered: 2 });

  expect(receiver.requests.map(dataOf).sort()).toEqual([withNul, withNul, exact, exact]);
  expect((await request(`/events/${event.id}`)).text).toContain(`"data":${exact}`);
  const [delivery] = (await request(`/deliveries?eventId=${event.id}&status=delivered`)).json.data;
  const sent = receiver.requests.find(({ id }) => id === event.id);
  expect((await request(`/deliveries/${delivery.id}`)).json.body).toBe(sent.body);
  expect((await request(`/deliveries/${delivery.id}/attempts`)).json.data).toMatchObject([
    { number: 2, outcome: "succeeded", httpStatus: 204, requestHeaders: { "webhook-id": event.id } },
    { number: 1, outcome: "failed", httpStatus: 500 },
  ]);
});

test("line ends, a byte-order mark and the content type make no difference", async () => {
  const request = await listen(await createTestInstance());
  const clean = `{\n  "type": "order.created",\n  "data": ${exact}\n}\n`;
  const publish = async (body, headers) =>
    (await request("/events", body, { headers: { "idempotency-key": "one", ...headers } })).json;

  const { id } = await publish(clean, { "content-type": "application/json" });
  expect([
    await publish(clean.replaceAll("\n", "\r\n")),
    await publish(`\uFEFF${clean}`),
    await publish(clean, { "content-type": "application/x-www-form-urlencoded" }),
  ]).toEqual(Array(3).fill({ id, duplicate: true }));
});

test("a NUL outside the data, missing data and too much data are refused by field", async () => {
  const hookwell = await createTestInstance();
  const request = await listen(hookwell);
  for (const [path, value, status] of [
    ["type", "a\0b", 422],
    ["idempotencyKey", "a\0b", 422],
    ["orderingKey", "a\0b", 422],
    ["data", undefined, 422],
    ["payload", 1, 422],
    ["data", "x".repeat(2 ** 20), 413],
  ]) {
    const { json } = await request("/events", JSON.stringify({ type: "a", data: 1, [path]: value }));
    expect(json).toMatchObject({ status, errors: [{ path }] });
  }
  expect(await countRows(hookwell, "event")).toBe(0);
});

test("an outage is recovered from over REST", async () => {
  const hookwell = await startHookwell();
  const request = await listen(hookwell);
  const receiver = await addReceiver(hookwell, { respond: () => 503, retrySchedule: [] });
  await request("/events/batch", `{"events":[${["1", "2", "3"].map(asEvent)}]}`);
  await untilStatuses(hookwell, { dead_letter: 3 });

  receiver.respond = () => 200;
  const [newest] = (await request("/deliveries?errorCode=http_status&since=2000-01-01T00:00:00+02:00")).json.data;
  expect((await request(`/deliveries/${newest.id}`, undefined, { method: "DELETE" })).status).toBe(204);
  const bulk = { action: "replay", filter: { status: "dead_letter" } };
  expect((await request("/deliveries/bulk", JSON.stringify({ ...bulk, dryRun: true }))).json).toEqual({ count: 2 });
  const { id } = (await request("/deliveries/bulk", JSON.stringify(bulk))).json;

  await untilStatuses(hookwell, { delivered: 2 });
  await eventually(async () =>
    expect((await request(`/bulk-operations/${id}`)).json).toMatchObject({ status: "completed", changed: 2 }),
  );
  const tested = await request(`/endpoints/${receiver.endpoint.id}/test`, "");
  expect(tested.json).toMatchObject({ outcome: "succeeded", attempt: { httpStatus: 200 } });
});
