import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { createServer } from "node:net";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { idSchema } from "../ids.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { operation } from "../operation.ts";
import { createRuntime } from "../runtime.ts";
import { serveApi } from "../testing/api.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { route } from "./route.ts";

const echo = operation({
  name: "echo.get",
  summary: "Echo",
  permission: "webhooks.view",
  input: z.strictObject({
    endpointId: idSchema("ep").optional(),
    text: z.string().optional(),
    count: z.int().optional(),
    flag: z.boolean().optional(),
    sizes: z.array(z.int()).optional(),
    data: rawJsonSchema.optional(),
  }),
  output: z.unknown(),
  async run(_, input) {
    if (input.text === "fail") throw new Error("a private detail");
    return input;
  },
});

const echoRoutes = [
  route("post", "/echo", echo, { rawFields: ["data"], headerFields: { "X-Text": "text" }, maxBodyBytes: 200 }),
  route("get", "/echo", echo),
  route("get", "/echo/{endpointId}", echo),
];

async function start(routes?, variables = {}) {
  const hookwell = await createTestInstance({ WEBHOOKS_LOG_LEVEL: "silent", ...variables });
  return { ...hookwell, send: await serveApi(hookwell.runtime, routes) };
}

describe("input", () => {
  it("converts the query by the schema's types", async () => {
    const { send } = await start(echoRoutes);
    const { body } = await send("GET /echo?text=12&count=12&flag=false&sizes=1,2&sizes=3");
    expect(body).toEqual({ text: "12", count: 12, flag: false, sizes: [1, 2, 3] });
    for (const [query, path] of [
      ["count=many", "count"],
      ["count=", "count"],
      ["flag=yes", "flag"],
      ["text=a&text=b", "text"],
      ["colour=red", "colour"],
    ]) {
      expect((await send(`GET /echo?${query}`)).body).toMatchObject({ status: 422, errors: [{ path }] });
    }
  });

  it("answers 404 for a malformed id in the path, and 422 for one elsewhere", async () => {
    const { send } = await start(echoRoutes);
    const endpointId = `ep_${"a".repeat(32)}`;
    expect((await send(`GET /echo/${endpointId}/`)).body).toEqual({ endpointId });
    expect((await send("GET /echo/ep_1%00")).body).toMatchObject({ status: 404, code: "not_found" });
    expect((await send("GET /echo?endpointId=ep_1")).status).toBe(422);
  });

  it("takes a field from a header, unless the body disagrees", async () => {
    const { send } = await start(echoRoutes);
    const headers = { "x-text": "one" };
    expect((await send("POST /echo", { headers })).body).toEqual({ text: "one" });
    expect((await send("POST /echo", { headers, body: { text: "one" } })).body).toEqual({ text: "one" });
    expect((await send("POST /echo", { headers, body: { text: "two" } })).body).toMatchObject({
      status: 422,
      errors: [{ path: "text", message: "Is also given in the X-Text header, with another value." }],
    });
  });

  it("keeps raw JSON through a byte-order mark, CRLF and any content type", async () => {
    const { send } = await start(echoRoutes);
    const data = '{"z":1,"10":2,"id":9007199254740993,"amount":1.10,"é":"a\\u0000b"}';
    const body = Buffer.from(`\uFEFF{\r\n"data": ${data}\r\n}\r\n`);
    for (const headers of [{}, { "content-type": "application/x-www-form-urlencoded" }]) {
      expect((await send("POST /echo", { body, headers })).text).toBe(`{"data":${data}}`);
    }
  });

  it("refuses what is not a JSON object in UTF-8", async () => {
    const { send } = await start(echoRoutes);
    const post = async (body) => (await send("POST /echo", { body })).body;
    expect(await post(Buffer.from('{"text":"café"}', "latin1"))).toMatchObject({
      status: 400,
      detail: "The body is not valid UTF-8.",
    });
    expect(await post('{"text":')).toMatchObject({ status: 400, code: "invalid_json" });
    expect(await post("[1]")).toMatchObject({ status: 422, detail: "The body must be a JSON object." });
    expect(await post("\r\n")).toEqual({});
  });

  it("refuses a large body of an absurd shape before parsing it", async () => {
    const send = await serveApi((await createTestInstance()).runtime);
    const post = (events) => send("POST /tenants/default/events/batch", { body: `{"events":[${events}]}` });
    const many = Array(100_000).fill("{}");
    expect((await post(many)).body.detail).toContain("1,000 events");
    expect((await post("[".repeat(300_000))).body.detail).toContain("limit of 64");
    expect((await post(`{"type":"a","data":[${Array(8).fill(many)}]}`)).body.detail).toContain("1 MiB");
    expect((await post(`{"type":"a","data":[${many}]}`)).status).toBe(202);
  });

  it("limits a body by its declared length, or while it streams", async () => {
    const { send, runtime } = await start(echoRoutes);
    const refusal = { status: 413, detail: "The body is larger than this route's limit of 200 bytes." };
    expect((await send("POST /echo", { body: "{}".padEnd(200) })).status).toBe(200);
    expect((await send("POST /echo", { body: "{}".padEnd(201) })).body).toMatchObject(refusal);

    async function stream(text, { end }) {
      const headers = { authorization: `Bearer ${runtime.settings.adminApiKey}` };
      const request = httpRequest(`${send.base}/echo`, { method: "POST", headers }).on("error", () => {});
      for (const byte of Buffer.from(text)) request.write(Buffer.of(byte));
      if (end) request.end();
      return json((await once(request, "response"))[0]);
    }
    expect(await stream('{"text":"€"}', { end: true })).toEqual({ text: "€" });
    expect(await stream("{}".padEnd(201), { end: false })).toMatchObject(refusal);
  });
});

describe("problems", () => {
  it("covers unknown routes, wrong methods and faults", async () => {
    const { send } = await start(echoRoutes);
    const unknown = await send("GET /nothing");
    expect(unknown.headers.get("content-type")).toBe("application/problem+json");
    expect(unknown.body).toMatchObject({ type: "about:blank", title: "Not Found", status: 404, code: "not_found" });

    const wrongMethod = await send("PUT /echo");
    expect([wrongMethod.status, wrongMethod.headers.get("allow")]).toEqual([405, "GET, POST"]);

    const fault = await send("GET /echo?text=fail");
    expect(fault.body).toMatchObject({ status: 500, code: "internal_error" });
    expect(fault.text).not.toContain("private");
  });

  it("stays alive but not ready without its database", async () => {
    const { send, runtime, sql } = await start();
    expect((await send("GET /ready", { key: null })).body).toEqual({ status: "ok" });
    await sql`delete from webhooks.migration`;
    expect((await send("GET /ready")).body).toMatchObject({ status: 503, detail: expect.stringContaining("migrate") });

    const hangsUp = createServer((socket) => socket.resetAndDestroy()).listen(0, "127.0.0.1");
    await once(hangsUp, "listening");
    onTestFinished(() => void hangsUp.close());
    const cutOff = createRuntime({
      ...runtime.settings,
      databaseUrl: `postgres://127.0.0.1:${hangsUp.address().port}/none`,
    });
    onTestFinished(cutOff.close);
    const sendCutOff = await serveApi(cutOff);
    expect((await sendCutOff("GET /health", { key: null })).status).toBe(200);
    const replies = await Promise.all([
      sendCutOff("GET /ready"),
      sendCutOff("GET /tenants"),
      sendCutOff("GET /tenants", { key: `hwk_${"0".repeat(64)}` }),
    ]);
    expect(replies.map(({ body }) => body.code)).toEqual(Array(3).fill("database_unavailable"));
  });
});

describe("access", () => {
  it("needs a valid key, and keeps it to its role and tenant", async () => {
    const { send } = await start();
    const missing = await send("GET /tenants", { key: null });
    expect([missing.status, missing.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
    expect((await send("GET /tenants", { key: "wrong" })).status).toBe(401);

    expect((await send("POST /tenants", { body: { id: "a|b@c" } })).status).toBe(201);
    const { key, id } = (await send("POST /tenants/a%7Cb%40c/api-keys", { body: { name: "CI", role: "view" } })).body;
    expect((await send("GET /tenants", { key })).body.data).toMatchObject([{ id: "a|b@c" }]);
    expect((await send("GET /tenants/default/endpoints", { key })).status).toBe(404);
    expect((await send("GET /endpoints?tenantId=default", { key })).status).toBe(404);
    expect((await send("POST /api-keys", { key, body: { name: "x", role: "view" } })).status).toBe(403);

    expect(await send(`DELETE /api-keys/${id}`)).toMatchObject({ status: 204, text: "" });
    await eventually(async () => expect((await send("GET /tenants", { key })).status).toBe(401));
  });

  it("limits each key's rate across processes", async () => {
    // Frozen, so that the window cannot end under a slow test.
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    onTestFinished(() => clock.mockRestore());
    const { send, runtime, sql, advanceClock } = await start(undefined, { WEBHOOKS_API_RATE_LIMIT: "4" });
    const replica = await serveApi(runtime);
    const untilShared = (total) =>
      eventually(async () =>
        expect(await sql`select requests::int from webhooks.api_usage`).toEqual([{ requests: total }]),
      );

    const { key } = (await send("POST /api-keys", { body: { name: "other", role: "view" } })).body;
    for (const _ of [2, 3, 4]) expect((await send("GET /sending")).status).toBe(200);
    const refused = await send("GET /sending");
    expect(refused.body).toMatchObject({ status: 429, detail: "This key is over its limit of 4 requests a minute." });
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
    await untilShared(4);

    await replica("GET /sending");
    await untilShared(5);
    expect((await replica("GET /sending")).status).toBe(429);

    await advanceClock(120);
    clock.mockReturnValue(performance.now() + 120_000);
    expect((await replica("GET /sending")).status).toBe(200);
    await untilShared(1);
    for (const _ of [1, 2, 3, 4]) expect((await replica("GET /sending", { key })).status).toBe(200);
  });

  it("counts nothing when the limit is 0", async () => {
    const { send } = await start(undefined, { WEBHOOKS_API_RATE_LIMIT: "0" });
    expect((await send("GET /sending")).status).toBe(200);
  });

  it("lets only listed origins read replies, refusals included", async () => {
    const origin = "https://app.example";
    const { send } = await start(echoRoutes, { WEBHOOKS_CORS_ORIGINS: origin });
    const allowed = async (line, from) =>
      (await send(line, { key: null, headers: { origin: from } })).headers.get("access-control-allow-origin");
    for (const line of ["OPTIONS /echo", "GET /echo", "GET /nothing"]) expect(await allowed(line, origin)).toBe(origin);
    expect(await allowed("GET /echo", "https://other.example")).toBeNull();
    expect((await send("GET /nothing")).status).toBe(404);
  });
});

it("takes an endpoint from creation to deletion, and keeps a filter's digits", async () => {
  const { send } = await start();
  const tenant = "/tenants/default";
  const body = { url: "http://127.0.0.1:9/hook", internalAllowlist: ["127.0.0.1"] };
  const created = await send(`POST ${tenant}/endpoints`, { body });
  expect(created.status).toBe(201);
  const endpoint = `${tenant}/endpoints/${created.body.id}`;

  const filter = '{"criteria":[{"fieldName":"id","operator":"EQUALS","values":[9007199254740993]}]}';
  const subscription = await send(`POST ${tenant}/subscriptions`, {
    body: `{"endpointId":"${created.body.id}","eventTypes":["*"],"filter":${filter}}`,
  });
  expect(subscription.text).toContain(`"filter":${filter}`);
  expect((await send("GET /subscriptions?active=true")).text).toContain(`"filter":${filter}`);
  const cleared = await send(`PATCH ${tenant}/subscriptions/${subscription.body.id}`, { body: { filter: null } });
  expect(cleared.body.filter).toBeNull();

  expect((await send(`POST ${tenant}/events`, { body: { type: "a", data: 1 } })).status).toBe(202);
  expect((await send(`POST ${endpoint}/pause`)).body.status).toBe("paused");
  expect((await send(`PATCH ${endpoint}`, { body: { tenantId: "system" } })).status).toBe(422);
  expect((await send(`DELETE ${endpoint}`)).status).toBe(204);
  expect((await send(`GET ${endpoint}`)).status).toBe(404);
  expect((await send("GET /openapi.json", { key: null })).body.openapi).toBe("3.1.0");
});
