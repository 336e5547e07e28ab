import { expect, onTestFinished, test } from "vitest";
import { connect } from "../lib/db/database.ts";
import { createTestDatabase } from "../lib/testing/database.ts";
import { endAbandonedTransactions } from "./abandoned.ts";

test("a silent worker's transaction is ended, and the application's and a migration's are not", async () => {
  const database = await createTestDatabase();
  const pools = [];
  onTestFinished(async () => {
    await Promise.all(pools.map((sql) => sql.end({ timeout: 0 })));
    await database.drop();
  });
  function open(name) {
    const { sql } = connect(database.url, { max: 1, connection: { application_name: name } });
    pools.push(sql);
    return sql;
  }
  async function leaveOpen(name, statement) {
    const connection = await open(name).reserve();
    await connection.unsafe(`begin; ${statement}`).simple();
    return connection;
  }
  const application = await leaveOpen("shop", "select webhooks.emit('order.created', '{}')");
  const migration = await leaveOpen("hookwell", "select pg_advisory_xact_lock(1)");
  await leaveOpen("hookwell worker", "select from webhooks.tenant for update");

  const sql = open("hookwell worker");
  await expect.poll(() => endAbandonedTransactions(sql, 1)).toBe(1);

  expect(await sql`select from webhooks.tenant for update`).toHaveLength(2);
  for (const connection of [application, migration]) expect((await connection`commit`).command).toBe("COMMIT");
});
