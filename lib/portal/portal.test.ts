import { expect, test } from "vitest";
import { createApi } from "../api/app.ts";
import { createPortalApi } from "../api/portal.ts";
import { listAuditEntries } from "../audit/list.ts";
import { eraseDeletedTenantsBatch } from "../retention/erase-tenant.ts";
import { purgeBatch } from "../retention/purge.ts";
import { createTenant } from "../tenants/create.ts";
import { deleteTenant } from "../tenants/delete.ts";
import { createTestInstance } from "../testing/instance.ts";
import { createPortalLink, endPortalSessions } from "./links.ts";

async function setUp(variables) {
  const hookwell = await createTestInstance(variables);
  await hookwell.call(createTenant, { id: "acme", name: "Acme" });
  const api = createPortalApi(hookwell.runtime);
  async function post(method, token, body = "{}") {
    const headers = { authorization: `Bearer ${token}` };
    const response = await api.request(`/api/portal/${method}`, { method: "POST", headers, body });
    return { status: response.status, ...(await response.json()) };
  }
  async function link(fields) {
    const { url } = await hookwell.call(createPortalLink, { tenantId: "acme", ...fields });
    return new URL(url).hash.slice(1);
  }
  const open = async (fields) => (await post("session", await link(fields))).token;
  const statusOf = async (token) => (await post("listEndpoints", token)).status;
  return { ...hookwell, post, link, open, statusOf };
}

test("a link opens one session, and neither token is stored or good for anything else", async () => {
  const { call, post, statusOf, sql, runtime } = await setUp({ WEBHOOKS_PUBLIC_URL: "https://hooks.example/" });
  const { id, url } = await call(createPortalLink, { tenantId: "acme" });
  const [page, linkToken] = url.split("#");
  expect(page).toBe(`https://hooks.example/portal/${id}`);
  expect(await statusOf(linkToken)).toBe(401);

  const tries = await Promise.all([1, 2, 3].map(() => post("session", linkToken)));
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  const { token, ...session } = tries.find(({ status }) => status === 200);
  expect(session).toEqual({ status: 200, tenantId: "acme", tenantName: "Acme", role: "manage" });
  expect([await statusOf(token), await statusOf(linkToken), await statusOf("")]).toEqual([200, 401, 401]);
  expect(await post("session", token)).toMatchObject({ status: 401 });

  const headers = { authorization: `Bearer ${token}` };
  expect((await createApi(runtime).request("/api/v1/endpoints", { headers })).status).toBe(401);
  expect(await post("publishEvent", token)).toMatchObject({ status: 404 });
  await post("createEndpoint", token, '{"tenantId":"acme","kind":"pull"}');
  const audit = await call(listAuditEntries);
  expect(audit.data[0]).toMatchObject({ action: "endpoint.create", actor: `portal:${id}` });
  expect(JSON.stringify([audit, await sql`select * from webhooks.portal_session`])).not.toContain("hwp_");
});

test("a link lasts five minutes and its session eight hours, and retention removes both", async () => {
  const { link, open, post, statusOf, advanceClock, runtime, sql } = await setUp();
  const [unopened, patient] = [await link(), await link({ expiresInSeconds: 86_400 })];
  const [usual, brief] = [await open(), await open({ sessionSeconds: 60 })];

  await advanceClock(301);
  expect(await post("session", unopened)).toMatchObject({ status: 401 });
  expect([await statusOf(usual), await statusOf(brief)]).toEqual([200, 401]);
  await advanceClock(8 * 3600 - 300);
  expect(await statusOf(usual)).toBe(401);

  while (await purgeBatch(runtime));
  expect(await sql`select from webhooks.portal_session`).toHaveLength(1);
  expect(await statusOf((await post("session", patient)).token)).toBe(200);
});

test("ending a tenant's sessions also ends its links, and deleting it erases them", async () => {
  const { call, link, open, post, statusOf, runtime, sql } = await setUp();
  const [session, unopened, neighbour] = [await open(), await link(), await open({ tenantId: "default" })];
  expect(await call(endPortalSessions, { tenantId: "acme" })).toEqual({ count: 2 });
  expect([await statusOf(session), (await post("session", unopened)).status]).toEqual([401, 401]);

  const [later, laterLink] = [await open(), await link()];
  await call(deleteTenant, { tenantId: "acme" });
  expect([await statusOf(later), (await post("session", laterLink)).status]).toEqual([401, 401]);
  while (await eraseDeletedTenantsBatch(runtime));
  expect(await sql`select tenant_id from webhooks.portal_session`).toEqual([{ tenantId: "default" }]);
  expect(await statusOf(neighbour)).toBe(200);
});

test("no link opens the system tenant, or gives more than its maker has", async () => {
  const { call } = await setUp();
  const manager = { role: "manage", tenantId: "acme", actor: "test" };
  const forbidden = { code: "forbidden" };
  await expect(call(createPortalLink, { tenantId: " system " })).rejects.toMatchObject(forbidden);
  await expect(call(createPortalLink, { tenantId: "acme" }, manager)).rejects.toMatchObject(forbidden);
  await expect(call(createPortalLink, { tenantId: "acme", role: "admin" })).rejects.toMatchObject({ status: 422 });
  await expect(call(createPortalLink, { tenantId: "nobody" })).rejects.toMatchObject({ status: 404 });
});

test("a session's requests keep their digits, and meet the portal's limits", async () => {
  const { open, post } = await setUp({ WEBHOOKS_PORTAL_MAX_ENDPOINTS: "1" });
  const token = await open();
  const create = (fields) => post("createEndpoint", token, JSON.stringify({ tenantId: "acme", ...fields }));
  const loopback = { url: "http://127.0.0.1:9/hook", internalAllowlist: ["127.0.0.1"] };
  expect(await create(loopback)).toMatchObject({ code: "forbidden" });
  const { id } = await create({ kind: "pull" });
  expect(await create({ kind: "pull" })).toMatchObject({ detail: "The portal allows at most 1 endpoints." });

  const filter = '{"criteria":[{"fieldName":"id","operator":"EQUALS","values":[9007199254740993]}]}';
  const body = `{"tenantId":"acme","endpointId":"${id}","eventTypes":["*"],"filter":${filter}}`;
  expect(await post("createSubscription", token, body)).toMatchObject({ filter: { text: filter } });
  expect(await post("createSubscription", token, "{")).toMatchObject({ code: "invalid_json" });
});

test("a session can do in bulk only what it can do to one delivery", async () => {
  const { open, post } = await setUp();
  const token = await open();
  const codeOf = async (action) => (await post("bulkDeliveries", token, JSON.stringify({ action, filter: {} }))).code;
  expect(await Promise.all(["replay", "send-now", "cancel", "delete"].map(codeOf))).toEqual([
    undefined,
    undefined,
    "forbidden",
    "forbidden",
  ]);
});

test("a link, which is made for every page view, leaves the router's copy of the subscriptions valid", async () => {
  const { link, sql } = await setUp();
  const version = () => sql`select routing_version from webhooks.tenant where id = 'acme'`;
  const before = await version();
  await link();
  expect(await version()).toEqual(before);
});
