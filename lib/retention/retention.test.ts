import { expect, test } from "vitest";
import { bulkDeliveries } from "../bulk/start.ts";
import { cancelDelivery } from "../deliveries/actions.ts";
import { foldTallies } from "../stats/fold.ts";
import { deleteTenant } from "../tenants/delete.ts";
import { addDeliveries, addIdleEndpoint, countRows, recordAttempt } from "../testing/history.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { emit, storedDeliveries } from "../testing/traffic.ts";
import { eraseDeletedTenantsBatch } from "./erase-tenant.ts";
import { purgeBatch } from "./purge.ts";

const day = 86_400;

/** Returns how many batches it took. */
async function runAll(batch, { runtime }) {
  let batches = 0;
  while (await batch(runtime)) batches++;
  return batches;
}

/** One event in each state, with that state as its type. */
async function withEveryState(variables) {
  const hookwell = await createTestInstance(variables);
  await addIdleEndpoint(hookwell);
  for (const type of ["delivered", "retrying", "dead_letter"]) {
    await recordAttempt(hookwell, await addDeliveries(hookwell, { type }), type);
  }
  const [cancelled] = await addDeliveries(hookwell, { type: "cancelled" });
  await hookwell.call(cancelDelivery, { deliveryId: cancelled.id });
  await addDeliveries(hookwell, { type: "pending" });
  await addDeliveries(hookwell, { type: "unmatched", tenant: "acme" });
  await addDeliveries(hookwell, { type: "set_aside", tenant: "acme" });
  await hookwell.sql`update webhooks.event set set_aside_reason = 'It broke.' where type = 'set_aside'`;
  await emit(hookwell.sql, { type: "unrouted" });
  return hookwell;
}

async function eventsLeftAfter(hookwell, days) {
  await hookwell.advanceClock(days * day);
  await runAll(purgeBatch, hookwell);
  const events = await hookwell.sql`select type from webhooks.event where tenant_id <> 'system' order by type`;
  return events.map(({ type }) => type);
}

test("by default, dead letters and unfinished work stay with their events, and the rest goes after 400 days", async () => {
  const hookwell = await withEveryState();
  expect(await eventsLeftAfter(hookwell, 399)).toHaveLength(8);
  expect(await eventsLeftAfter(hookwell, 2)).toEqual(["dead_letter", "pending", "retrying", "set_aside", "unrouted"]);
  expect((await storedDeliveries(hookwell)).map(({ status }) => status)).toEqual([
    "retrying",
    "dead_letter",
    "pending",
  ]);
  expect(await countRows(hookwell, "delivery_attempt")).toBe(2);
  expect(await countRows(hookwell, "audit_entry")).toBe(2);
});

test("each period is a setting", async () => {
  const hookwell = await withEveryState({
    WEBHOOKS_RETENTION_DAYS: "10",
    WEBHOOKS_DEAD_LETTER_RETENTION_DAYS: "20",
    WEBHOOKS_UNFINISHED_RETENTION_DAYS: "30",
    WEBHOOKS_AUDIT_RETENTION_DAYS: "30",
  });
  expect(await eventsLeftAfter(hookwell, 21)).toEqual(["pending", "retrying", "set_aside", "unrouted"]);
  expect(await eventsLeftAfter(hookwell, 10)).toEqual(["unrouted"]);
  for (const table of ["delivery", "queue", "delivery_attempt", "audit_entry"]) {
    expect(await countRows(hookwell, table)).toBe(0);
  }
});

test("zero keeps for ever", async () => {
  const hookwell = await withEveryState({ WEBHOOKS_RETENTION_DAYS: "0" });
  expect(await eventsLeftAfter(hookwell, 10_000)).toHaveLength(8);
});

test("a pass reads the rows that stay once, and counts a delivery's age from its end", async () => {
  const hookwell = await createTestInstance();
  await addIdleEndpoint(hookwell);
  const deliveries = await addDeliveries(hookwell, { count: 1300 });
  await recordAttempt(hookwell, deliveries.slice(0, 600), "dead_letter");
  await recordAttempt(hookwell, deliveries.slice(600, -1), "delivered");
  await hookwell.advanceClock(401 * day);
  await recordAttempt(hookwell, deliveries.slice(-1), "delivered");

  expect(await runAll(purgeBatch, hookwell)).toBe(2 + 3);
  expect(await countRows(hookwell, "delivery")).toBe(601);
  expect(await countRows(hookwell, "event")).toBe(601);
});

test("roll-ups and finished bulk operations expire", async () => {
  const hookwell = await createTestInstance();
  const { sql } = hookwell;
  await hookwell.call(bulkDeliveries, { action: "cancel", filter: {} });
  await sql`
    insert into webhooks.rollup (scope, resolution, starts_at, counters)
    values ('instance', 'minute', now(), '{}'), ('instance', 'hour', now(), '{}')`;
  const leftAfter = async (days) => {
    await eventsLeftAfter(hookwell, days);
    return [await countRows(hookwell, "rollup"), await countRows(hookwell, "bulk_operation")];
  };
  expect([await leftAfter(2), await leftAfter(2), await leftAfter(400)]).toEqual([
    [2, 1],
    [1, 1],
    [0, 0],
  ]);
});

test("a deleted tenant is erased from every table, and no other is", async () => {
  const hookwell = await createTestInstance();
  const { sql } = hookwell;
  for (const tenantId of ["acme", "globex"]) {
    const { id: endpointId } = await addIdleEndpoint(hookwell, { tenantId });
    const deliveries = await addDeliveries(hookwell, { tenant: tenantId, count: 600 });
    await recordAttempt(hookwell, deliveries.slice(0, 300), "delivered");
    await hookwell.call(bulkDeliveries, { tenantId, action: "replay", filter: {} });
    const entries = JSON.stringify([{ tenantId, endpointId, counters: { succeeded: 300 } }]);
    await sql`insert into webhooks.tally (entries) values (${entries})`;
    await sql`insert into webhooks.console_user (email, role, tenant_id) values (${tenantId}, 'view', ${tenantId})`;
    await sql`
      insert into webhooks.api_key (tenant_id, name, role, key_hash, hint) values (${tenantId}, '', 'view', ${tenantId}, '')`;
  }
  await emit(sql, { tenant: "acme" });
  const tables = await sql`
    select table_name as name from information_schema.columns where table_schema = 'webhooks' and column_name = 'tenant_id'`;
  async function rowsOf(tenantId) {
    const counts = {};
    for (const { name } of tables) {
      const [{ count }] = await sql`select count(*)::int from webhooks.${sql(name)} where tenant_id = ${tenantId}`;
      if (count > 0) counts[name] = count;
    }
    return counts;
  }
  const before = await rowsOf("globex");

  await hookwell.call(deleteTenant, { tenantId: "acme" });
  await Promise.all([1, 2].map(() => runAll(eraseDeletedTenantsBatch, hookwell)));
  expect(await rowsOf("acme")).toEqual({ audit_entry: 1 });
  expect(await rowsOf("globex")).toEqual({ ...before, rollup: 4 });
  expect(await sql`select id from webhooks.tenant where erased_at is not null`).toEqual([{ id: "acme" }]);
});

test("erasing a tenant waits for a fold under way, and erases the roll-ups that it adds", async () => {
  const hookwell = await createTestInstance();
  const { db, sql } = hookwell;
  const { id: endpointId } = await addIdleEndpoint(hookwell, { tenantId: "acme" });
  const entries = JSON.stringify([{ tenantId: "acme", endpointId, counters: { succeeded: 1 } }]);
  await sql`insert into webhooks.tally (entries) values (${entries})`;
  await hookwell.call(deleteTenant, { tenantId: "acme" });
  const waiting = () =>
    sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  const erased = () => sql`select from webhooks.tenant where erased_at is not null`;

  const work = [];
  await sql.begin(async (holder) => {
    // The fold stops at this row, with its turn taken and its roll-ups not yet written.
    await holder`select from webhooks.tally for update`;
    work.push(foldTallies(db));
    await eventually(async () => expect(await waiting()).toHaveLength(1));
    work.push(runAll(eraseDeletedTenantsBatch, hookwell));
    // The eraser has either queued behind the fold, or passed it and finished.
    await eventually(async () => expect([...(await waiting()), ...(await erased())]).toHaveLength(2));
  });
  await Promise.all(work);

  expect(await erased()).toHaveLength(1);
  expect(await sql`select distinct scope from webhooks.rollup`).toEqual([{ scope: "instance" }]);
});
