import { inspect } from "node:util";
import { expect, test } from "vitest";
import { createApi } from "../api/app.ts";
import { freePort } from "../cluster/free-port.ts";
import { createClient } from "../index.ts";
import { createTestInstance } from "../testing/instance.ts";
import { startReceiver } from "../testing/receiver.ts";

/** The real API behind a gateway, which plays the `faults` in turn and then behaves. */
async function setUp(faults, options) {
  const { runtime, env, sql } = await createTestInstance();
  const api = createApi(runtime);
  const gateway = await startReceiver(async ({ path, headers, body }, response) => {
    const fault = faults.shift();
    if (typeof fault === "number") return void response.writeHead(fault, { location: "/" }).end("<html>");
    const reply = await api.request(path, { method: response.req.method, headers, body: body || undefined });
    if (fault === "lose the reply") response.destroy();
    else if (fault !== "hang") response.writeHead(reply.status).end(await reply.text());
  });
  const client = createClient({ url: gateway.url, apiKey: env.WEBHOOKS_ADMIN_API_KEY, ...options });
  const storedTypes = async () => (await sql`select type from webhooks.event order by id`).map(({ type }) => type);
  return { client, requests: gateway.requests, storedTypes };
}

test("a publish whose reply is lost is sent again, and makes one event", async () => {
  const { client, requests, storedTypes } = await setUp(["lose the reply", 502, "behave", "lose the reply"]);
  expect(await client.fire("a", 1, { tenant: "acme" })).toMatchObject({ duplicate: true });
  const events = [
    { type: "b", data: 1 },
    { type: "b", data: 1 },
    { type: "c", data: 1, idempotencyKey: "mine" },
  ];
  await client.publishEvents({ tenantId: "acme", events });
  expect(requests).toHaveLength(5);
  expect(await client.fire("c", 1, { tenant: "acme", idempotencyKey: "mine" })).toMatchObject({ duplicate: true });
  await client.process("import", () => {});
  expect(await storedTypes()).toEqual(["a", "b", "b", "c", "process.import.completed"]);
});

test("another write is sent again only when it was surely not acted on", async () => {
  const { client, requests } = await setUp([429, "behave", "lose the reply", 503, 302]);
  await client.createTenant({ id: "one" });
  await expect(client.createTenant({ id: "two" })).rejects.toThrow("did not answer");
  await expect(client.createTenant({ id: "three" })).rejects.toMatchObject({ status: 503 });
  await expect(client.createTenant({ id: "four" })).rejects.toMatchObject({ status: 302 });
  expect(requests.map(({ body }) => JSON.parse(body).id)).toEqual(["one", "one", "two", "three", "four"]);
});

test("retries and waiting are bounded", async () => {
  const { client, requests } = await setUp([503, "hang", 200], { maxRetries: 1, timeoutSeconds: 1 });
  await expect(client.listTenants()).rejects.toMatchObject({ code: "TimeoutError" });
  expect(requests).toHaveLength(2);
  await expect(client.listTenants()).rejects.toThrow("not as Hookwell's API does");
});

test("mistakes are named, and never with the key", async () => {
  const options = { url: `http://127.0.0.1:${await freePort()}`, apiKey: "the-key", maxRetries: 1 };
  const error = await createClient(options)
    .pauseSending()
    .catch((thrown) => thrown);
  expect(error.code).toBe("ECONNREFUSED");
  expect(inspect(error)).not.toContain(options.apiKey);
  await expect(createClient(options).fire("a", 1, { tx: {} })).rejects.toThrow("cannot join a transaction");
  expect(() => createClient({ ...options, apiKey: undefined })).toThrow("apiKey: Required.");
  expect(() => createClient({ ...options, url: "localhost:3000" })).toThrow("url:");
});
