import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { describe, expect, onTestFinished, test } from "vitest";
import { createApi } from "../api/app.ts";
import { createClient, createWebhooks, rawJson } from "../index.ts";
import { checkInstance } from "../instance/check.ts";
import { createTestInstance, instanceAdmin } from "../testing/instance.ts";

function openLibrary({ env }, secretKey = env.WEBHOOKS_SECRET_KEY) {
  const webhooks = createWebhooks({ databaseUrl: env.DATABASE_URL, secretKey });
  onTestFinished(() => webhooks.close());
  return webhooks;
}

const ways = {
  "the library": (hookwell) => openLibrary(hookwell).as(instanceAdmin),
  async "the HTTP client"({ runtime, env }) {
    const server = serve({ fetch: createApi(runtime).fetch, hostname: "127.0.0.1", port: 0 });
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = ` http://127.0.0.1:${server.address().port}/api/v1/\n`;
    return createClient({ url, apiKey: `${env.WEBHOOKS_ADMIN_API_KEY}\r\n` });
  },
};

const loopback = { url: "http://127.0.0.1:9/hook", internalAllowlist: ["127.0.0.1"] };

describe.each(Object.entries(ways))("through %s", (_, open) => {
  test("an endpoint is created, listed, changed and deleted", async () => {
    const api = await open(await createTestInstance());
    const { id: tenantId } = await api.createTenant({ id: "auth0|a+b@c" });
    const { id: endpointId } = await api.createEndpoint({ tenantId, ...loopback });
    await api.createEndpoint({ tenantId: "default", ...loopback });
    const ref = { tenantId, endpointId };

    expect(await api.updateEndpoint({ ...ref, name: "Billing" })).toEqual(await api.getEndpoint(ref));
    expect((await api.listEndpoints()).data).toHaveLength(2);
    expect(await api.listEndpoints({ limit: 1 })).toMatchObject({ data: [{}], nextCursor: expect.any(String) });
    expect(await api.listEndpoints({ tenantId, cursor: undefined })).toMatchObject({ data: [{ name: "Billing" }] });
    expect((await api.listDeliveries({ tenantId, since: "2027-01-02T03:04:05+01:00" })).data).toEqual([]);

    for (const id of ["..", "", undefined]) {
      await expect(api.deleteEndpoint({ tenantId, endpointId: id })).rejects.toMatchObject({ code: "invalid_input" });
    }
    await expect(api.listEndpoints({ tenantId: null })).rejects.toMatchObject({ errors: [{ path: "tenantId" }] });
    expect(await api.deleteEndpoint(ref)).toBeUndefined();
    await expect(api.getEndpoint(ref)).rejects.toMatchObject({ name: "Problem", code: "not_found", status: 404 });
  });

  test("data and filters keep their digits there and back", async () => {
    const api = await open(await createTestInstance());
    const tenantId = "default";
    const text = '{"z":1, "10":2,"id":9007199254740993,"amount":1.10}';
    const events = [rawJson(text), null].map((data) => ({ type: "a", data }));
    const receipts = (await api.publishEvents({ tenantId, events })).data;
    const stored = await Promise.all(receipts.map(({ id }) => api.getEvent({ tenantId, eventId: id })));
    expect(stored.map(({ data }) => data.text)).toEqual([text, "null"]);

    const { id: endpointId } = await api.createEndpoint({ tenantId, ...loopback, eventTypes: ["*"] });
    const filter = { criteria: [{ fieldName: "id", operator: "EQUALS", values: [9007199254740993n] }] };
    await api.createSubscription({ tenantId, endpointId, eventTypes: ["a"], filter });
    const [filtered, unfiltered] = (await api.listSubscriptions({ tenantId })).data;
    expect([filtered.filter.text, unfiltered.filter]).toEqual([expect.stringContaining("[9007199254740993]"), null]);
  });
});

test("the stated principal bounds what a call may do, and is named in the audit log", async () => {
  const webhooks = openLibrary(await createTestInstance());
  const admin = webhooks.as(instanceAdmin);
  await admin.createTenant({ id: "acme" });
  const acme = webhooks.as({ role: "manage", tenantId: "acme", actor: "user:7" });
  const { id: endpointId } = await acme.createEndpoint({ tenantId: "acme", kind: "pull" });

  await expect(acme.listEndpoints({ tenantId: "default" })).rejects.toMatchObject({ code: "not_found" });
  await expect(acme.deleteEndpoint({ tenantId: "acme", endpointId })).rejects.toMatchObject({ code: "forbidden" });
  expect((await admin.listAuditEntries()).data[0]).toMatchObject({ actor: "user:7", action: "endpoint.create" });
  expect(() => webhooks.as({ role: "admin", tenantId: undefined, actor: "user:7" })).toThrow("tenantId:");
  expect(() => webhooks.as({ role: "owner", tenantId: "acme", actor: "user:7" })).toThrow("role:");
});

test("a missing or wrong master key is refused before anything is stored under it", async () => {
  const hookwell = await createTestInstance();
  await checkInstance(hookwell.runtime);
  const create = (key) =>
    openLibrary(hookwell, key)
      .as(instanceAdmin)
      .createEndpoint({ tenantId: "default", ...loopback });
  await expect(create("")).rejects.toThrow("WEBHOOKS_SECRET_KEY is required");
  await expect(create(randomBytes(32).toString("base64"))).rejects.toThrow("is not the key");
  expect(await hookwell.sql`select from webhooks.endpoint`).toHaveLength(0);
});
