import { expect, it } from "vitest";
import { listAuditEntries } from "../audit/list.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addEndpoint } from "../testing/traffic.ts";
import { createSubscription } from "./create.ts";
import { deleteSubscription } from "./delete.ts";
import { getSubscription, listSubscriptions } from "./read.ts";
import { updateSubscription } from "./update.ts";

const tenantId = "default";
const url = "http://127.0.0.1:9/";
const filter = { criteria: [{ fieldName: "email", operator: "EQUALS", values: ["private@example.com"] }] };

async function start() {
  const hookwell = await createTestInstance();
  const { id: endpointId } = await addEndpoint(hookwell, { url, name: "Shop", eventTypes: undefined });
  const subscribe = (fields) =>
    hookwell.call(createSubscription, { tenantId, endpointId, eventTypes: ["*"], ...fields });
  return { ...hookwell, endpointId, subscribe };
}

it("changes only the fields given, and tells routing of every change", async () => {
  const { call, subscribe, sql } = await start();
  const routingVersion = async () => (await sql`select * from webhooks.tenant where id = 'default'`)[0].routingVersion;
  const before = await routingVersion();
  const created = await subscribe({ filter, detail: "keys_only", excludeFields: [" card.number "], active: false });
  expect(created).toMatchObject({ endpointName: "Shop", endpointUrl: url, excludeFields: ["card.number"] });
  expect(JSON.parse(created.filter.text)).toEqual(filter);

  const ref = { tenantId, subscriptionId: created.id };
  await call(updateSubscription, { ...ref, eventTypes: ["order.*"] });
  expect(await call(getSubscription, ref)).toEqual({
    ...created,
    eventTypes: ["order.*"],
    updatedAt: expect.any(String),
  });
  expect((await call(updateSubscription, { ...ref, filter: null })).filter).toBeNull();

  await call(deleteSubscription, ref);
  await expect(call(getSubscription, ref)).rejects.toMatchObject({ code: "not_found" });
  expect(await routingVersion()).toBe(before + 4);
  expect(JSON.stringify(await call(listAuditEntries))).not.toContain("private@");
});

it("names the field at fault", async () => {
  const { subscribe } = await start();
  for (const [fields, path] of [
    [{ eventTypes: [] }, "eventTypes"],
    [{ eventTypes: ["a", "*.created"] }, "eventTypes.1"],
    [{ eventTypes: ["a.*.b"] }, "eventTypes.0"],
    [{ eventTypes: [".*"] }, "eventTypes.0"],
    [{ filter: { criteria: [{ fieldName: "a", operator: "NEAR", values: [1] }] } }, "filter.criteria.0.operator"],
    [{ includeFields: ["a..b"] }, "includeFields.0"],
  ]) {
    await expect(subscribe(fields)).rejects.toMatchObject({ errors: [{ path }] });
  }
});

it("keeps to its tenant, and to its limit", async () => {
  const { call, subscribe, sql, endpointId } = await start();
  const elsewhere = { tenantId: "system", subscriptionId: (await subscribe()).id };
  await expect(subscribe({ tenantId: "system" })).rejects.toMatchObject({ code: "not_found" });
  for (const operation of [getSubscription, updateSubscription, deleteSubscription]) {
    await expect(call(operation, elsewhere)).rejects.toMatchObject({ code: "not_found" });
  }
  await sql`
    insert into webhooks.subscription (tenant_id, endpoint_id, event_types)
    select 'default', ${endpointId}::uuid, '{a}' from generate_series(2, 100)`;
  await expect(subscribe()).rejects.toMatchObject({ code: "limit_reached" });
});

it("lists by endpoint, matching type, state and text", async () => {
  const hookwell = await start();
  const { call, subscribe, endpointId } = hookwell;
  await subscribe({ eventTypes: ["order.*"] });
  await subscribe({ eventTypes: ["user.created"], active: false });
  await addEndpoint(hookwell, { tenantId: "acme", url });
  const types = async (input) => (await call(listSubscriptions, input)).data.flatMap(({ eventTypes }) => eventTypes);

  expect(await types({ endpointId })).toEqual(["user.created", "order.*"]);
  expect(await types({ eventType: "order.item.added" })).toEqual(["*", "order.*"]);
  expect(await types({ active: true, search: "shop" })).toEqual(["order.*"]);
  expect(await types({ tenantId: "acme" })).toEqual(["*"]);
});
