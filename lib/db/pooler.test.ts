import { expect, onTestFinished, test } from "vitest";
import { connectEngine, requireDirectConnection } from "../../worker/database.ts";
import { createApi } from "../api/app.ts";
import { createWebhooks } from "../index.ts";
import { readSettings } from "../settings.ts";
import { createTestDatabase } from "../testing/database.ts";
import { createTestInstance, eventually, instanceAdmin } from "../testing/instance.ts";
import { startPgBouncer } from "../testing/pgbouncer.ts";
import { addReceiver } from "../testing/traffic.ts";
import { migrate } from "./migrate.ts";

async function behindPgBouncer({ migrated = true, settings = "" } = {}) {
  const database = await createTestDatabase({ migrated });
  onTestFinished(database.drop);
  const DATABASE_URL = await startPgBouncer(database.url, settings);
  return createTestInstance({ DATABASE_URL, DATABASE_URL_UNPOOLED: database.url });
}

test("migrations, the API and the library work through PgBouncer in transaction mode", async () => {
  const hookwell = await behindPgBouncer({ migrated: false });
  const { DATABASE_URL, WEBHOOKS_SECRET_KEY, WEBHOOKS_ADMIN_API_KEY } = hookwell.env;
  await Promise.all([migrate(DATABASE_URL), migrate(DATABASE_URL)]);
  const heldLocks = hookwell.sql`
    select from pg_locks join pg_database on oid = database where locktype = 'advisory' and datname = current_database()`;
  expect(await heldLocks).toHaveLength(0);

  await hookwell.startWorker();
  const receiver = await addReceiver(hookwell);
  const webhooks = createWebhooks({ databaseUrl: DATABASE_URL, secretKey: WEBHOOKS_SECRET_KEY });
  onTestFinished(() => webhooks.close());
  const api = createApi(hookwell.runtime);
  const doors = [
    () => webhooks.fire("a", 1),
    () => hookwell.sql.begin((tx) => webhooks.fire("a", 1, { tx })),
    () => webhooks.as(instanceAdmin).publishEvents({ tenantId: "default", events: [{ type: "a", data: 1 }] }),
    () =>
      api.request("/api/v1/tenants/default/events", {
        method: "POST",
        headers: { authorization: `Bearer ${WEBHOOKS_ADMIN_API_KEY}` },
        body: '{"type": "a", "data": 1}',
      }),
  ];
  await Promise.all(Array.from({ length: 40 }, (_, index) => doors[index % doors.length]()));
  await eventually(() => expect(receiver.requests).toHaveLength(40));
  expect((await webhooks.as(instanceAdmin).listDeliveries({ tenantId: "default" })).data).toHaveLength(40);
});

test.each(["", "ignore_startup_parameters = options"])(
  "the engine asks for a direct connection (%s)",
  async (settings) => {
    const { env } = await behindPgBouncer({ settings });
    const check = (variables) => {
      const { sql } = connectEngine(readSettings(variables));
      return requireDirectConnection(sql).finally(() => sql.end());
    };
    await check(env);
    await expect(check({ ...env, DATABASE_URL_UNPOOLED: "" })).rejects.toThrow("Set DATABASE_URL_UNPOOLED");
  },
);
