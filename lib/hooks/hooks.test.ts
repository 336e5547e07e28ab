import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Router } from "../../worker/route/router.ts";
import { raiseAlerts } from "../alerts/alerts.ts";
import { runBulkBatch } from "../bulk/run.ts";
import { replayDelivery } from "../deliveries/actions.ts";
import { getDelivery, listDeliveries } from "../deliveries/read.ts";
import { eraseEvent } from "../events/erase.ts";
import { replayEvent } from "../events/replay.ts";
import { getStats } from "../stats/read.ts";
import { addDeliveries, addIdleEndpoint, routeAll } from "../testing/history.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit, untilStatuses } from "../testing/traffic.ts";
import { Hooks } from "./hooks.ts";

function writeConfig(source) {
  const folder = mkdtempSync(join(tmpdir(), "hookwell-config-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "hookwell.config.ts");
  writeFileSync(path, source);
  return path;
}

test("a hook gets exact numbers, and each way of failing is told without the payload", async () => {
  const hooks = await Hooks.load(
    writeConfig(`export default { hooks: {
      exact: ({ data }: { data: any }) => ({ ...data, digits: String(data.id), sum: data.n + data.price, big: 2n ** 64n }),
      throws: ({ data }) => { throw new RangeError(data.note); },
      forgets: () => {},
      lossy: () => ({ n: NaN }),
      huge: () => "x".repeat(3e6),
      exits: () => process.exit(1),
      waits: () => new Promise(() => {}),
      loops: () => { for (;;); },
    } };`),
  );
  const data = '{"id":9007199254740993,"price":1.50,"n":2,"note":"\\"1.10\\\\"}';
  const run = (type) => hooks.run({ type, data });
  const failures = await Promise.all(["throws", "forgets", "lossy", "huge", "exits", "waits", "loops"].map(run));
  expect(failures.map(({ failure }) => failure)).toEqual([
    "threw RangeError",
    "returned nothing",
    "returned what JSON cannot hold",
    "returned more than the limit of 2 MiB",
    "crashed its thread",
    "did not finish within 1 s",
    "did not finish within 1 s",
  ]);
  expect(await run("exact")).toEqual({
    text: `${data.slice(0, -1)},"digits":"9007199254740993","sum":3.5,"big":18446744073709551616}`,
  });
});

test.each(["export default { hook: {} };", "export default { hooks: { a: 1 } };", "export default {"])(
  "the config %s is refused",
  async (source) => {
    await expect(Hooks.load(writeConfig(source))).rejects.toThrow("could not be loaded");
  },
);

test("a failed hook sends nothing, and both kinds of replay run it again in the worker", async () => {
  const path = writeConfig(`
    import { existsSync } from "node:fs";
    export default { hooks: { "order.created": ({ data }) => {
      if (existsSync(__filename + ".broken")) throw new TypeError();
      return { hooked: data.n };
    } } };`);
  writeFileSync(`${path}.broken`, "");
  const hookwell = await startHookwell({ WEBHOOKS_CONFIG: path });
  const receiver = await addReceiver(hookwell);
  const [eventId] = await emit(hookwell.sql);
  await untilStatuses(hookwell, { dead_letter: 1 });
  const [{ id: deliveryId }] = (await hookwell.call(listDeliveries)).data;

  await eventually(async () => expect((await hookwell.call(getStats)).totals.deadLetters).toBe(1));

  await hookwell.call(replayDelivery, { deliveryId });
  await eventually(async () =>
    expect(await hookwell.sql`select from webhooks.bulk_operation where status = 'completed'`).toHaveLength(1),
  );
  expect(await hookwell.call(getDelivery, { deliveryId })).toMatchObject({
    status: "dead_letter",
    body: null,
    lastError: "The code hook for order.created threw TypeError, so nothing was sent.",
  });

  rmSync(`${path}.broken`);
  const late = await addReceiver(hookwell);
  await hookwell.call(replayDelivery, { deliveryId });
  await hookwell.call(replayEvent, { eventId });
  await emit(hookwell.sql, { from: 1 });
  await untilStatuses(hookwell, { delivered: 4 });
  for (const { requests } of [receiver, late]) expect(requests.map(({ data }) => data.hooked).sort()).toEqual([0, 1]);
  expect(await hookwell.call(getDelivery, { deliveryId })).toMatchObject({ lastError: null });
});

test("slow hooks get one event a batch, tenant by tenant and in order, and hold up no other tenant", async () => {
  const hookwell = await createTestInstance({
    WEBHOOKS_CONFIG: writeConfig(`export default { hooks: {
      "order.created": ({ data }) => new Promise((resolve) => setTimeout(resolve, 120, data)) } };`),
  });
  const { sql } = hookwell;
  for (const tenantId of ["a", "b", "c"]) await addIdleEndpoint(hookwell, { tenantId });
  const [a1, a2] = await emit(sql, { tenant: "a", count: 2 });
  const [a3] = await emit(sql, { tenant: "a", type: "order.paid" });
  const [b1] = await emit(sql, { tenant: "b" });
  const [c1] = await emit(sql, { tenant: "c", type: "order.paid" });
  const router = new Router(hookwell.runtime, sql);
  async function routeBatch() {
    await router.routeBatch();
    const queued = await sql`
      select webhooks.public_id('evt', event_id) as id
      from webhooks.queue join webhooks.delivery on id = delivery_id order by position`;
    return queued.map(({ id }) => id);
  }

  expect(await routeBatch()).toEqual([a1, c1]);
  expect(await routeBatch()).toEqual([a1, c1, b1]);
  expect(await routeBatch()).toEqual([a1, c1, b1, a2]);
  expect(await routeBatch()).toEqual([a1, c1, b1, a2, a3]);
  expect(await sql`table webhooks.outbox`).toHaveLength(0);
});

test("an event that is erased while a replay runs its hook leaves no body behind", async () => {
  const path = writeConfig(`
    import { existsSync, writeFileSync } from "node:fs";
    export default { hooks: { "order.created": async ({ data }) => {
      if (!existsSync(__filename + ".mended")) throw new TypeError();
      writeFileSync(__filename + ".running", "");
      while (!existsSync(__filename + ".released")) await new Promise((resolve) => setTimeout(resolve, 5));
      return data;
    } } };`);
  const hookwell = await createTestInstance({ WEBHOOKS_CONFIG: path });
  const { sql } = hookwell;
  await addIdleEndpoint(hookwell);
  const [{ id: deliveryId, eventId }] = await addDeliveries(hookwell);
  writeFileSync(`${path}.mended`, "");
  await hookwell.call(replayDelivery, { deliveryId });

  const replaying = runBulkBatch(hookwell.runtime);
  await eventually(() => expect(existsSync(`${path}.running`)).toBe(true));
  const erasing = hookwell.call(eraseEvent, { eventId });
  await eventually(async () => {
    const erasedOrWaiting = await sql`
      select from webhooks.event where erased_at is not null
      union all select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    expect(erasedOrWaiting).not.toHaveLength(0);
  });
  writeFileSync(`${path}.released`, "");
  await Promise.all([replaying, erasing]);
  expect(await sql`select body, finished_at is not null as is_finished from webhooks.delivery`).toEqual([
    { body: null, isFinished: true },
  ]);
});

test("routing a failed hook does not deadlock with a tick that raises the same alert", async () => {
  const hookwell = await createTestInstance({
    WEBHOOKS_CONFIG: writeConfig(`export default { hooks: { "order.created": () => { throw new TypeError(); } } };`),
  });
  const { sql } = hookwell;
  const { id: endpointId } = await addIdleEndpoint(hookwell);
  await emit(sql, { type: "order.paid" });
  await emit(sql);

  let routing;
  await sql.begin(async (tick) => {
    await tick`select from webhooks.lane for no key update`;
    routing = routeAll(hookwell);
    await eventually(async () =>
      expect(
        await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
      ).toHaveLength(1),
    );
    await raiseAlerts(tick, [{ tenantId: "default", endpointId, type: "webhooks.delivery.dead_letter" }]);
  });
  await routing;
  expect(await sql`select occurrences from webhooks.pending_alert`).toEqual([{ occurrences: 2 }]);
});
