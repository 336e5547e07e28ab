import { expect, test } from "vitest";
import { createTestInstance } from "../testing/instance.ts";
import { createEndpoint } from "./create.ts";
import { listEndpoints } from "./read.ts";

test("a list can carry each endpoint's attempts of the last 24 hours", async () => {
  const { call, sql } = await createTestInstance();
  const busy = await call(createEndpoint, { tenantId: "default", kind: "pull" });
  await call(createEndpoint, { tenantId: "default", kind: "pull" });
  await sql`
    insert into webhooks.rollup (scope, resolution, starts_at, counters)
    select ${busy.id}, 'hour', webhooks.now() - make_interval(hours => ago), counters::jsonb
    from (values (0, '{"succeeded":3}'), (23, '{"failed":1}'), (24, '{"failed":50}')) as hours (ago, counters)`;

  const [idle, { activity }] = (await call(listEndpoints, { withActivity: true })).data;
  expect(idle.activity).toMatchObject({ delivered: 0, failed: 0, successRate: null });
  expect(activity).toMatchObject({ delivered: 3, failed: 1, successRate: 0.75 });
  expect([activity.hours[0], activity.hours[23]]).toEqual([
    { delivered: 0, failed: 1 },
    { delivered: 3, failed: 0 },
  ]);
  expect((await call(listEndpoints)).data[1]).not.toHaveProperty("activity");
});
