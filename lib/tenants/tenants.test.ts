import { expect, it } from "vitest";
import { createApiKey } from "../api-keys/create.ts";
import { listApiKeys } from "../api-keys/list.ts";
import { listEndpoints } from "../endpoints/read.ts";
import { cursorAt } from "../paging.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addEndpoint } from "../testing/traffic.ts";
import { createTenant } from "./create.ts";
import { deleteTenant } from "./delete.ts";
import { getTenant, listTenants } from "./read.ts";
import { updateTenant } from "./update.ts";

it("creates and renames a tenant, for an instance admin only", async () => {
  const { call } = await createTestInstance();
  expect(await call(createTenant, { id: " acme ", name: "Acme" })).toMatchObject({ id: "acme", name: "Acme" });
  await expect(call(createTenant, { id: "acme" })).rejects.toMatchObject({ code: "already_exists" });
  expect((await call(updateTenant, { tenantId: "acme" })).name).toBe("Acme");
  await call(updateTenant, { tenantId: "acme", name: null });
  expect((await call(getTenant, { tenantId: "acme" })).name).toBeNull();

  const tenantAdmin = { role: "admin", tenantId: "acme", actor: "test" };
  await expect(call(createTenant, { id: "b" }, tenantAdmin)).rejects.toMatchObject({ code: "forbidden" });
  await expect(call(deleteTenant, { tenantId: "acme" }, tenantAdmin)).rejects.toMatchObject({ code: "forbidden" });
});

it("pages through tenants that share a creation time, and searches for literal text", async () => {
  const { call, sql } = await createTestInstance();
  await sql`insert into webhooks.tenant (id, name) values ('a', '100% wool'), ('b', '100 bricks'), ('c', null)`;
  const seen = [];
  let cursor;
  do {
    const page = await call(listTenants, { limit: 2, cursor });
    seen.push(...page.data.map(({ id }) => id));
    cursor = page.nextCursor;
  } while (cursor);
  expect(seen).toEqual(["c", "b", "a", "system", "default"]);
  expect((await call(listTenants, { search: "0% W" })).data).toMatchObject([{ id: "a" }]);
  expect((await call(listTenants, { search: "_" })).data).toEqual([]);
});

it("deletes a tenant with its keys and endpoints, for good", async () => {
  const hookwell = await createTestInstance();
  const { call } = hookwell;
  await addEndpoint(hookwell, { tenantId: "acme", url: "http://127.0.0.1:9/" });
  const kept = await addEndpoint(hookwell, { url: "http://127.0.0.1:9/" });
  await call(createApiKey, { tenantId: "acme", name: "CI", role: "view" });

  await call(deleteTenant, { tenantId: "acme" });
  await expect(call(getTenant, { tenantId: "acme" })).rejects.toMatchObject({ code: "not_found" });
  await expect(call(createTenant, { id: "acme" })).rejects.toMatchObject({ code: "already_exists" });
  expect((await call(listEndpoints)).data).toMatchObject([{ id: kept.id }]);
  expect((await call(listApiKeys)).data).toMatchObject([{ state: "revoked" }]);
  for (const tenantId of ["default", "system"]) {
    await expect(call(deleteTenant, { tenantId })).rejects.toMatchObject({ code: "invalid_state" });
  }
});

it("does not tell a tenant, through a cursor, which other tenants exist", async () => {
  const { call } = await createTestInstance();
  for (const id of ["acme", "rival"]) await call(createTenant, { id });
  const after = (id) => call(listTenants, { cursor: cursorAt(id) }, { role: "view", tenantId: "acme", actor: "test" });
  expect(await after("rival")).toEqual(await after("nobody"));
});
