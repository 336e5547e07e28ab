import { expect, test } from "vitest";
import { listAttempts } from "../attempts/list.ts";
import { bulkDeliveries, replayEvents } from "../bulk/start.ts";
import { listDeliveries } from "../deliveries/read.ts";
import { listEvents } from "../events/read.ts";
import { addDeliveries, addIdleEndpoint, readAllPages, recordAttempt } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";
import { reachOf } from "./scan.ts";

/** Finished deliveries of a common type, each with its event and attempt. */
function addFiller({ sql }, endpointId, count) {
  return sql`
    with events as (
      insert into webhooks.event (id, tenant_id, type, data)
      select webhooks.new_id(webhooks.clock()), 'default', 'common', '{}' from generate_series(1, ${count}::int)
      returning id
    ), deliveries as (
      insert into webhooks.delivery (id, event_id, endpoint_id, tenant_id, event_type, status, finished_at)
      select id, id, ${endpointId}::uuid, 'default', 'common', 'delivered', now() from events
    )
    insert into webhooks.delivery_attempt (delivery_id, endpoint_id, tenant_id, number, trigger, outcome)
    select id, ${endpointId}::uuid, 'default', 1, 'schedule', 'succeeded' from events`;
}

test("a page stops at its reach, and its cursor goes on with no row lost or repeated", async () => {
  const hookwell = await createTestInstance();
  const { id: endpointId } = await addIdleEndpoint(hookwell);
  await addIdleEndpoint(hookwell, { tenantId: "acme" });
  async function addRare() {
    const [delivery] = await addDeliveries(hookwell, { type: "rare" });
    await recordAttempt(hookwell, [delivery], "delivered");
    return delivery;
  }
  const beyond = await addRare();
  const atEdge = await addRare();
  await addFiller(hookwell, endpointId, reachOf() - 2);
  const newest = await addRare();

  for (const tenantId of [undefined, "default"]) {
    for (const [list, filter, idOf, field] of [
      [listEvents, { type: "rare" }, "eventId", "id"],
      [listDeliveries, { eventType: "rare" }, "id", "id"],
      [listDeliveries, { eventType: "rare", endpointId }, "id", "id"],
      [listAttempts, { eventType: "rare" }, "id", "deliveryId"],
    ]) {
      const input = { tenantId, ...filter };
      const first = await hookwell.call(list, input);
      expect(first.data.map((row) => row[field])).not.toContain(beyond[idOf]);
      const all = await readAllPages(hookwell, list, input);
      expect(all.map((row) => row[field])).toEqual([newest, atEdge, beyond].map((delivery) => delivery[idOf]));
    }
  }
  expect(await hookwell.call(listEvents, { type: "absent" })).toEqual({ data: [], nextCursor: expect.any(String) });
  // A cursor holds an id, so it must not come from another tenant's rows.
  expect(await hookwell.call(listDeliveries, { tenantId: "acme", endpointId })).toEqual({ data: [], nextCursor: null });

  const replay = { action: "replay", filter: { eventType: "rare" } };
  expect(await hookwell.call(bulkDeliveries, { ...replay, dryRun: true })).toEqual({ count: 2, atLeast: true });
  expect(await hookwell.call(bulkDeliveries, replay)).toMatchObject({ total: 3 });
  const range = { tenantId: "default", type: "rare", since: "2000-01-01T00:00:00Z", dryRun: true };
  expect(await hookwell.call(replayEvents, range)).toEqual({ count: 2, atLeast: true });
});
