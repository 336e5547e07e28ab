import { expect, it } from "vitest";
import { pauseSending } from "../instance/sending.ts";
import { createTenant } from "../tenants/create.ts";
import { deleteTenant } from "../tenants/delete.ts";
import { createTestInstance } from "../testing/instance.ts";
import { listAuditEntries } from "./list.ts";

it("lists what succeeded, newest first, by scope, filter and page", async () => {
  const { call, advanceClock } = await createTestInstance();
  const actions = async (input, principal?) =>
    (await call(listAuditEntries, input, principal)).data.map(({ action }) => action);
  await call(createTenant, { id: "acme" });
  await call(createTenant, { id: "acme" }).catch(() => {});
  await advanceClock(7200);
  await call(pauseSending, {}, { role: "admin", tenantId: null, actor: "user:ops@example.com" });
  await call(deleteTenant, { tenantId: "acme" });

  const inAnHour = new Date(Date.now() + 3_600_000).toISOString();
  expect(await actions({})).toEqual(["tenant.delete", "sending.pause", "tenant.create"]);
  expect(await actions({ tenantId: "acme" })).toEqual(["tenant.delete", "tenant.create"]);
  expect(await actions({ actor: "user:ops@example.com" })).toEqual(["sending.pause"]);
  expect(await actions({ targetId: "acme", since: inAnHour })).toEqual(["tenant.delete"]);
  expect(await actions({ until: inAnHour })).toEqual(["tenant.create"]);
  expect(await actions({}, { role: "admin", tenantId: "default", actor: "test" })).toEqual([]);

  const { nextCursor: cursor } = await call(listAuditEntries, { limit: 2 });
  expect(await actions({ cursor })).toEqual(["tenant.create"]);
  await expect(actions({ cursor: "nonsense" })).rejects.toThrow("cursor: Not a cursor of this list.");
});
