import { expect, it, onTestFinished, vi } from "vitest";
import { createTenant } from "../tenants/create.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { createAuthenticator } from "./authenticate.ts";
import { createApiKey } from "./create.ts";
import { listApiKeys } from "./list.ts";
import { revokeApiKey } from "./revoke.ts";

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

it("shows a key once, and stores only its hash", async () => {
  const { call, sql, runtime } = await createTestInstance();
  const { key, ...created } = await call(createApiKey, { name: " CI ", role: "manage" });
  expect(created).toMatchObject({ name: "CI", tenantId: null, state: "active", hint: key.slice(-4) });
  expect((await call(listApiKeys)).data).toEqual([created]);
  expect(JSON.stringify(await sql`select * from webhooks.api_key, webhooks.audit_entry`)).not.toContain(key);
  expect(await createAuthenticator(runtime)(key)).toEqual({
    role: "manage",
    tenantId: null,
    actor: `api-key:${created.id}`,
  });
});

it("lets no key make a stronger one, or touch one outside its scope", async () => {
  const { call, runtime } = await createTestInstance();
  await call(createTenant, { id: "acme" });
  const wide = await call(createApiKey, { name: "wide", role: "admin" });
  const expiresAt = inDays(1);
  const { key } = await call(createApiKey, { tenantId: "acme", name: "maker", role: "admin", expiresAt });
  const maker = await createAuthenticator(runtime)(key);
  const make = (fields, principal = maker) => call(createApiKey, { name: "made", role: "admin", ...fields }, principal);

  expect(await make({})).toMatchObject({ tenantId: "acme", expiresAt });
  await expect(make({ expiresAt: inDays(2) })).rejects.toMatchObject({ code: "forbidden" });
  await expect(make({ tenantId: "default" })).rejects.toMatchObject({ code: "not_found" });
  await expect(make({ role: "view" }, { ...maker, role: "manage" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(call(revokeApiKey, { keyId: wide.id }, maker)).rejects.toMatchObject({ code: "not_found" });
  expect((await call(listApiKeys, {}, maker)).data.map(({ name }) => name)).toEqual(["made", "maker"]);
});

it("ends a key at its expiry, which must be in the future", async () => {
  const { call, runtime, advanceClock } = await createTestInstance();
  const make = (expiresAt) => call(createApiKey, { name: "brief", role: "view", expiresAt });
  await expect(make(inDays(-1))).rejects.toThrow("expiresAt: Must be in the future.");
  await expect(make("9999-12-31T23:59:59-05:00")).rejects.toThrow("expiresAt: Must be before the year 9999.");
  const { key, id } = await make(inDays(1));
  await advanceClock(2 * 86_400);
  expect(await createAuthenticator(runtime)(key)).toBeUndefined();
  expect((await call(listApiKeys, { state: "expired" })).data).toMatchObject([{ id }]);
  expect((await call(listApiKeys, { state: "active" })).data).toEqual([]);
});

it("answers from memory, refreshes in the background, and trusts nothing for a whole second", async () => {
  const { call, runtime } = await createTestInstance();
  const { key, id } = await call(createApiKey, { name: "busy", role: "view" });
  const clock = vi.spyOn(performance, "now").mockReturnValue(1000);
  onTestFinished(() => clock.mockRestore());
  const queries = vi.spyOn(runtime.db, "select");
  const [busy, idle] = [createAuthenticator(runtime), createAuthenticator(runtime)];

  await Promise.all([busy(key), busy(key), idle(key)]);
  await busy(key);
  expect(queries).toHaveBeenCalledTimes(2);
  await call(revokeApiKey, { keyId: id });

  clock.mockReturnValue(1500);
  expect(await busy(key)).toMatchObject({ role: "view" });
  await eventually(async () => expect(await busy(key)).toBeUndefined());

  clock.mockReturnValue(1999);
  expect(await idle(key)).toBeUndefined();
});
