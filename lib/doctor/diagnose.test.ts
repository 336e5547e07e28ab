import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { checkInstance } from "../instance/check.ts";
import { pauseSending } from "../instance/sending.ts";
import { createSource } from "../sources/save.ts";
import { createTestInstance, eventually, startHookwell } from "../testing/instance.ts";
import { addReceiver, emit } from "../testing/traffic.ts";
import { diagnose } from "./diagnose.ts";

/** What is not in order, as `{ check: "verdict: detail remedy" }`. */
async function complaints(variables) {
  const found = {};
  for await (const { check, verdict, detail, remedy } of diagnose(variables)) {
    if (verdict !== "ok") found[check] = `${verdict}: ${detail} ${remedy}`;
  }
  return found;
}

test("a sound install has no complaint, and what needs a look is a warning", async () => {
  const hookwell = await startHookwell();
  await checkInstance(hookwell.runtime);
  expect(await complaints(hookwell.env)).toEqual({});

  await addReceiver(hookwell, { respond: () => 410 });
  await emit(hookwell.sql);
  await eventually(async () => expect((await complaints(hookwell.env)).Endpoints).toMatch(/^warn.*1 disabled/));
  await hookwell.call(pauseSending);
  expect(await complaints({ ...hookwell.env, HOST: "0.0.0.0" })).toMatchObject({
    Settings: expect.stringMatching(/^warn.*WEBHOOKS_PUBLIC_URL/),
    Workers: expect.stringMatching(/^warn.*paused/),
  });
});

test("a wrong key, no worker, a dropped trigger and overdue events are each named with a remedy", async () => {
  const { env, runtime, sql, call, advanceClock } = await createTestInstance();
  await checkInstance(runtime);
  await sql`create table orders (id int primary key)`;
  await call(createSource, { kind: "table", table: "orders", columns: ["id"] });
  await sql`alter table orders disable trigger user`;
  await emit(sql);
  await advanceClock(120);

  expect(await complaints({ ...env, WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64") })).toEqual({
    Key: expect.stringMatching(/^fail.*hookwell rekey/),
    Workers: expect.stringMatching(/^fail.*hookwell worker/),
    Triggers: expect.stringMatching(/^fail: orders.*repair/),
    Backlog: expect.stringMatching(/^fail: Events to route: 1\..*waited 1\d\d s/),
  });
});

test("it stops at bad settings, a database out of reach, or missing migrations", async () => {
  const { env, sql } = await createTestInstance();
  expect(await complaints({ ...env, PORT: "http" })).toEqual({ Settings: expect.stringContaining("PORT must be") });
  expect(await complaints({ ...env, DATABASE_URL: `${env.DATABASE_URL}_typo` })).toEqual({
    Database: expect.stringContaining("does not exist"),
  });
  await sql`delete from webhooks.migration`;
  expect(await complaints(env)).toEqual({ Migrations: expect.stringContaining("hookwell migrate") });
});
