import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { pauseEndpoint } from "../endpoints/pause.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { addReceiver, emit, untilIdle } from "../testing/traffic.ts";
import { getAttention } from "./attention.ts";
import { foldTallies } from "./fold.ts";
import { ranges } from "./ranges.ts";
import { getEndpointStats, getStats } from "./read.ts";
import { getStatus } from "./status.ts";

async function settle(hookwell) {
  await untilIdle(hookwell);
  await eventually(async () => {
    await foldTallies(hookwell.db);
    expect(await hookwell.sql`select from webhooks.tally`).toHaveLength(0);
  });
}

async function fromRawAttempts({ sql }, since, { tenantId = null, endpointId = null }) {
  const [raw] = await sql`
    select count(*) filter (where outcome = 'succeeded')::int as delivered,
      count(*) filter (where outcome = 'failed')::int as failed,
      count(distinct d.id) filter (where status = 'dead_letter')::int as dead_letters,
      to_json(percentile_disc(array[0.5, 0.95]) within group (order by duration_ms)) as latency,
      to_json(percentile_disc(array[0.5, 0.95]) within group (
        order by extract(epoch from started_at - e.created_at) * 1000 + duration_ms
      ) filter (where outcome = 'succeeded')) as lag
    from webhooks.delivery_attempt a
      join webhooks.delivery d on d.id = a.delivery_id join webhooks.event e on e.id = d.event_id
    where started_at >= ${since}::text::timestamptz
      and a.tenant_id = coalesce(${tenantId}, a.tenant_id) and a.endpoint_id = coalesce(${endpointId}::uuid, a.endpoint_id)`;
  return raw;
}

test("every scope and range agrees with the raw attempts", async () => {
  const hookwell = await createTestInstance();
  const respond = ({ data }) => delay(30 + 3 * data.n).then(() => (data.n % 8 === 0 ? 503 : 200));
  const flaky = await addReceiver(hookwell, { tenantId: "acme", respond, retrySchedule: [] });
  await addReceiver(hookwell, { tenantId: "acme", respond: () => delay(50).then(() => 204) });
  await addReceiver(hookwell, { tenantId: "globex", respond, retrySchedule: [] });
  for (const secondsBefore of [0, 3 * 86_400, 3 * 3600]) {
    await hookwell.advanceClock(secondsBefore);
    for (const tenant of ["acme", "globex"]) await emit(hookwell.sql, { tenant, count: 40 });
    await hookwell.advanceClock(20);
    const worker = await hookwell.startWorker();
    await settle(hookwell);
    await worker.stop();
  }

  for (const scope of [{}, { tenantId: "acme" }, flaky.ref]) {
    for (const range of ranges) {
      const stats = await hookwell.call(scope.endpointId ? getEndpointStats : getStats, { ...scope, range });
      const { latency, lag, ...counts } = await fromRawAttempts(hookwell, stats.since, scope);
      expect(stats.totals).toMatchObject(counts);
      expect(stats.failures).toEqual([{ errorCode: "http_status", httpStatus: 503, count: counts.failed }]);
      expect(stats.series.reduce((sum, point) => sum + point.delivered, 0)).toBe(counts.delivered);
      const shown = [stats.totals.latencyMs, stats.totals.publishToDeliveryMs].flatMap(({ p50, p95 }) => [p50, p95]);
      for (const [index, exact] of [...latency, ...lag].entries()) {
        expect(Math.abs(shown[index] / exact - 1)).toBeLessThan(0.05);
      }
    }
  }
  const totalsOf = async (range) => (await hookwell.call(getEndpointStats, { ...flaky.ref, range })).totals;
  expect(await totalsOf("1h")).toMatchObject({ delivered: 35, failed: 5, deadLetters: 5, successRate: 0.875 });
  expect(await totalsOf("24h")).toMatchObject({ delivered: 70 });
  expect(await totalsOf("7d")).toMatchObject({ delivered: 105 });
  const elsewhere = hookwell.call(getEndpointStats, { ...flaky.ref, tenantId: "globex" });
  await expect(elsewhere).rejects.toMatchObject({ code: "not_found" });
});

test("an empty install has a full series of empty points, and no worker", async () => {
  const { call } = await createTestInstance();
  const { series, backlog } = await call(getStats, { range: "1h" });
  expect(series).toHaveLength(60);
  expect(series[0]).toMatchObject({ delivered: 0, successRate: null, latencyMs: { p50: null, p95: null } });
  expect(backlog).toEqual({ count: 0, oldestAgeSeconds: null });
  expect(await call(getStatus)).toEqual({
    workerAlive: false,
    sendingPaused: false,
    hasEndpoint: false,
    hasDelivery: false,
  });
});

test("troubled endpoints come gravest first, with what waits for them", async () => {
  const hookwell = await createTestInstance();
  const { call } = hookwell;
  const paused = await addReceiver(hookwell, { name: "paused" });
  await call(pauseEndpoint, paused.ref);
  await addReceiver(hookwell, { name: "fine" });
  await addReceiver(hookwell, { name: "failing", respond: () => 500, retrySchedule: [] });
  await addReceiver(hookwell, { name: "gone", tenantId: "acme", respond: () => 410 });
  await emit(hookwell.sql, { count: 4 });
  await emit(hookwell.sql, { tenant: "acme" });
  await hookwell.startWorker();
  await settle(hookwell);
  await hookwell.advanceClock(600);

  expect((await call(getAttention)).endpoints).toMatchObject([
    { name: "gone", reason: "gone" },
    { name: "failing", reason: "failing", failures: 4, lastHttpStatus: 500, waiting: 0 },
    { name: "paused", reason: "paused", waiting: 4 },
  ]);
  const own = await call(getAttention, {}, { role: "view", tenantId: "default", actor: "test" });
  expect(own.endpointCount).toBe(2);
  expect(own.deadLetters.map(({ endpointName }) => endpointName)).toEqual(Array(4).fill("failing"));
  const { backlog } = await call(getStats, { tenantId: "default" });
  expect(backlog.count).toBe(4);
  expect(backlog.oldestAgeSeconds).toBeGreaterThanOrEqual(600);
  expect(await call(getStatus)).toMatchObject({ workerAlive: true, hasEndpoint: true, hasDelivery: true });
});
