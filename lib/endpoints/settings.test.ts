import { randomBytes } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { listAuditEntries } from "../audit/list.ts";
import { generateSecret } from "../signing/secret.ts";
import { createTenant } from "../tenants/create.ts";
import { createAuthority } from "../testing/certificates.ts";
import { createTestInstance } from "../testing/instance.ts";
import { createEndpoint } from "./create.ts";
import { findEndpointRow } from "./lock.ts";
import { getEndpoint, listEndpoints } from "./read.ts";
import { endpointSchema } from "./resource.ts";
import { unseal } from "./sealed.ts";
import { updateEndpoint } from "./update.ts";

// No test in this file starts a worker, so nothing here can open a connection.
vi.mock("../egress/resolver.ts", async (original) => ({
  ...(await original()),
  systemResolver: async (name) => (name === "intranet.example" ? ["10.0.0.1"] : []),
}));

const tenantId = "default";
const manager = { role: "manage", tenantId: null, actor: "test" };
const tenantAdmin = { role: "admin", tenantId, actor: "test" };
const legacySignature = { scheme: "github", secret: "old-sender-secret" };

async function start(variables?) {
  const hookwell = await createTestInstance(variables);
  const { call, runtime, db } = hookwell;
  return {
    ...hookwell,
    create: (fields, principal?) => call(createEndpoint, { tenantId, url: "https://a.example/", ...fields }, principal),
    update: ({ id }, fields, principal?) => call(updateEndpoint, { tenantId, endpointId: id, ...fields }, principal),
    stored: async ({ id }) => unseal(runtime.keyring, await findEndpointRow(db, { tenantId, endpointId: id })),
  };
}

describe("creating", () => {
  it("applies the defaults, and returns the secret only when asked", async () => {
    const { create } = await start();
    const created = await create({ url: " HTTPS://Bücher.example.?a=%2F \n", eventTypes: ["order.*", "a", "a"] });
    expect(endpointSchema.strict().parse(created)).toMatchObject({
      url: "https://xn--bcher-kva.example/?a=%2F",
      eventTypes: ["a", "order.*"],
      retrySchedule: [5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400],
      timeoutSeconds: 15,
      maxConcurrency: 32,
      rateLimit: null,
      ordering: "none",
      status: "active",
      health: "healthy",
      signatureKind: "v1",
      lacksSecret: false,
    });
    expect(await create({ returnSecret: true, signatureKind: "v1a" }, manager)).toMatchObject({
      secret: expect.stringMatching(/^whsk_/),
      publicKey: expect.stringMatching(/^whpk_/),
      eventTypes: [],
    });
  });

  it("names the field at fault, repeats no credential, and stores nothing", async () => {
    const { create, call } = await start();
    for (const [fields, path] of [
      [{ url: "" }, "url"],
      [{ url: "http://a.example/" }, "url"],
      [{ url: "https://user:hunter2@a.example/" }, "url"],
      [{ url: "https://intranet.example/?token=hunter2" }, "url"],
      [{ internalAllowlist: ["https://a.example"] }, "internalAllowlist.0"],
      [{ name: "a\0b" }, "name"],
      [{ timeoutSeconds: 61 }, "timeoutSeconds"],
      [{ retrySchedule: [5, -1] }, "retrySchedule.1"],
      [{ eventTypes: ["order*"] }, "eventTypes.0"],
      [{ status: "paused" }, "status"],
      [{ secret: "hunter2!" }, "secret"],
      [{ secret: generateSecret("v1"), signatureKind: "v1a" }, "signatureKind"],
      [{ secretEnvironmentVariable: "DATABASE_URL" }, "secretEnvironmentVariable"],
      [{ secretEnvironmentVariable: "WEBHOOKS_ENDPOINT_SECRET_A", returnSecret: true }, "returnSecret"],
      [{ headers: { "Webhook-Id": "hunter2" } }, "headers.Webhook-Id"],
      [{ headers: { "X-A": "hunter2\r\nX-B: 1" } }, "headers.X-A"],
      [{ headers: { "Authorization: hunter2": "" } }, "headers.Authorization"],
      [{ headers: { "X-Webhook-Signature": "hunter2" }, legacySignature }, "headers.X-Webhook-Signature"],
      [{ legacySignature: { ...legacySignature, headerName: "Host" } }, "legacySignature.headerName"],
      [{ tls: { ca: "hunter2" } }, "tls.ca"],
    ]) {
      const problem = await create(fields).catch((error) => error);
      expect(problem.errors).toMatchObject([{ path }]);
      expect(problem.message).not.toContain("hunter2");
    }
    expect((await call(listEndpoints)).data).toEqual([]);
  });

  it("keeps some fields for admins", async () => {
    const { create } = await start();
    for (const [fields, principal] of [
      [{ secret: generateSecret("v1") }, manager],
      [{ legacySignature }, manager],
      [{ tenantId: "system", returnSecret: true }, manager],
      [{ internalAllowlist: ["10.0.0.0/8"] }, tenantAdmin],
      [{ secretEnvironmentVariable: "WEBHOOKS_ENDPOINT_SECRET_A" }, tenantAdmin],
    ]) {
      await expect(create(fields, principal)).rejects.toMatchObject({ code: "forbidden" });
    }
  });

  it("keeps URLs unique in a tenant, also the longest", async () => {
    const { create, call } = await start();
    const { id } = await call(createTenant, { id: randomBytes(64).toString("hex") });
    const url = `https://a.example/${randomBytes(2048).toString("base64url")}`.slice(0, 2048);
    await create({ url });
    expect((await create({ tenantId: id, url })).url).toBe(url);
    await expect(create({ url })).rejects.toMatchObject({ code: "already_exists", errors: [{ path: "url" }] });
    await expect(create({ url: `${url}a` })).rejects.toThrow("at most 2048");
  });

  it("holds a tenant's limit against concurrent requests", async () => {
    const { create } = await start({ WEBHOOKS_MAX_ENDPOINTS_PER_TENANT: "2" });
    const results = await Promise.allSettled([1, 2, 3, 4].map((n) => create({ url: `https://a.example/${n}` })));
    expect(results.map(({ reason }) => reason?.code).filter(Boolean)).toEqual(["limit_reached", "limit_reached"]);
  });
});

describe("updating", () => {
  it("changes only the fields given, and raises the version", async () => {
    const { create, update, stored, sql } = await start();
    const created = await create({
      name: "Orders",
      metadata: { team_name: "shop" },
      retrySchedule: [],
      timeoutSeconds: 3,
      rateLimit: { limit: 5, periodSeconds: 1 },
      ordering: "key",
      headers: { "X-Token": " hunter2\n" },
      legacySignature,
    });
    const updated = await update(created, { description: "New", name: undefined }, manager);
    expect(updated).toEqual({ ...created, description: "New", updatedAt: expect.any(String) });
    expect(updated.metadata).toEqual({ team_name: "shop" });
    expect(await stored(created)).toEqual({ headers: { "X-Token": "hunter2" }, legacySecret: legacySignature.secret });
    expect(await sql`select version from webhooks.endpoint`).toEqual([{ version: 1 }]);

    const cleared = { name: null, rateLimit: null, legacySignature: null };
    await expect(update(created, cleared, manager)).rejects.toMatchObject({ code: "forbidden" });
    expect(await update(created, { ...cleared, headers: null })).toMatchObject({ ...cleared, headers: [] });
    expect(await stored(created)).toEqual({ headers: {} });
  });

  it("drops headers and the client certificate with a change of origin, and audits no credential", async () => {
    const { create, update, stored, call } = await start();
    const { ca, issue } = createAuthority();
    const credentials = { headers: { "X-Token": "hunter2" }, tls: { ca, ...issue("client") } };
    const created = await create(credentials);

    const shown = { headers: ["X-Token"], tlsParts: ["ca", "cert", "key"] };
    expect(await update(created, { url: "https://a.example/hunter2?key=hunter2" })).toMatchObject(shown);
    expect(await update(created, { url: "https://b.example/", ...credentials })).toMatchObject(shown);
    expect(await stored(created)).toEqual(credentials);
    expect(await update(created, { url: "https://b.example:8443/" })).toMatchObject({ headers: [], tlsParts: ["ca"] });
    expect(await stored(created)).toEqual({ headers: {}, tls: { ca } });
    expect(JSON.stringify(await call(listAuditEntries))).not.toMatch(/hunter2|BEGIN/);
  });

  it("leaves an allowlisted endpoint's target to an instance admin", async () => {
    const { create, update } = await start();
    const target = { url: "https://intranet.example/", internalAllowlist: ["10.0.0.0/8"] };
    const created = await create(target);
    expect((await update(created, { ...target, name: "Same target" }, tenantAdmin)).name).toBe("Same target");
    for (const change of [{ url: "https://intranet.example/admin" }, { internalAllowlist: [] }]) {
      await expect(update(created, change, tenantAdmin)).rejects.toMatchObject({ code: "forbidden" });
    }
    await expect(update(created, { internalAllowlist: [] })).rejects.toMatchObject({ errors: [{ path: "url" }] });

    await create({});
    await expect(update(created, { url: "https://a.example" })).rejects.toMatchObject({ code: "already_exists" });
  });
});

it("lists across tenants or within one, and hides another tenant's endpoint", async () => {
  const { create, update, call } = await start();
  await call(createTenant, { id: "acme" });
  const own = await create({ name: "Billing" });
  const other = await create({ tenantId: "acme" });
  const ids = async (input, principal?) => (await call(listEndpoints, input, principal)).data.map(({ id }) => id);

  expect(await ids({ status: "active", health: "healthy" })).toEqual([other.id, own.id]);
  expect(await ids({ cursor: (await call(listEndpoints, { limit: 1 })).nextCursor })).toEqual([own.id]);
  expect(await ids({ search: "bill" })).toEqual([own.id]);
  expect(await ids({ health: "unhealthy" })).toEqual([]);
  expect(await ids({}, tenantAdmin)).toEqual([own.id]);
  await expect(call(getEndpoint, { tenantId, endpointId: other.id })).rejects.toMatchObject({ code: "not_found" });
  await expect(update(other, { name: "Mine" }, tenantAdmin)).rejects.toMatchObject({ code: "not_found" });
});
