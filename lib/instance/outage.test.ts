import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../db/database.ts";
import { createTestInstance } from "../testing/instance.ts";
import { createOutageGuard } from "./outage.ts";

test("slow work goes on while the database answers", async () => {
  const { sql } = await createTestInstance();
  const guard = createOutageGuard(sql);
  expect(await guard(sql`select 1 as one from pg_sleep(1.5)`.execute())).toEqual([{ one: 1 }]);
});

test("work that would wait for ever fails once the database is silent", async () => {
  const silent = createServer((socket) => socket.on("error", () => {}).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const { sql } = connect(`postgres://nobody@127.0.0.1:${silent.address().port}/nothing`, { connect_timeout: 600 });
  onTestFinished(async () => {
    await sql.end({ timeout: 0 });
    silent.close();
  });

  const guard = createOutageGuard(sql);
  await expect(guard(new Promise(() => {}))).rejects.toMatchObject({ status: 503, code: "database_unavailable" });
});
