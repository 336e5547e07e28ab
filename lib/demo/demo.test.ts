import { expect, test } from "vitest";
import { appliedMigrations } from "../db/schema-version.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { eraseLastDemo, runDemo } from "./demo.ts";

test("the demo makes its history through the engine, returns the clock to the present and keeps publishing", async () => {
  const { runtime, sql } = await startHookwell();
  const stop = new AbortController();
  let running;
  await new Promise((onLive, reject) => {
    running = runDemo(runtime, { historySeconds: 600, onLive, signal: stop.signal }).catch(reject);
  });

  const [history] = await sql`
    select webhooks.clock_offset() = '0' as is_present, count(distinct date_trunc('minute', started_at))::int as minutes,
      count(distinct tenant_id) filter (where outcome = 'succeeded')::int as tenants,
      max(started_at) <= now() as is_past
    from webhooks.delivery_attempt`;
  expect(history).toMatchObject({ isPresent: true, tenants: 3, isPast: true });
  expect(history.minutes).toBeGreaterThanOrEqual(9);

  const { length } = await sql`select from webhooks.event`;
  await eventually(async () => expect((await sql`select from webhooks.event`).length).toBeGreaterThan(length));
  stop.abort();
  await running;
});

test("erasing the last demo leaves a database to migrate afresh", async () => {
  const { sql } = await createTestInstance();
  await eraseLastDemo(sql);
  expect(await appliedMigrations(sql)).toBe(0);
});
