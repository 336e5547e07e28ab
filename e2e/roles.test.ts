import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../lib/cluster/free-port.ts";
import { createTestDatabase } from "../lib/testing/database.ts";
import { emptyFolder, hookwell } from "./command.ts";

const newKey = () => randomBytes(32).toString("base64");
const refusal = (pattern) => ({ code: 1, stderr: expect.stringMatching(new RegExp(`^.*${pattern}.*\n$`)) });

async function ownDatabase(options) {
  const database = await createTestDatabase(options);
  onTestFinished(database.drop);
  const env = {
    DATABASE_URL: database.url,
    WEBHOOKS_SECRET_KEY: newKey(),
    WEBHOOKS_ADMIN_API_KEY: randomBytes(24).toString("hex"),
    PORT: await freePort(),
  };
  const cwd = await emptyFolder();
  return { env, run: (command, changes = {}) => hookwell([command], { cwd, env: { ...env, ...changes } }) };
}

test("web and worker refuse a database until it is migrated, then deliver and stop on SIGTERM", async () => {
  const { run } = await ownDatabase({ migrated: false });
  for (const role of ["web", "worker"]) expect(await run(role).finished).toMatchObject(refusal("hookwell migrate"));
  const migrations = await Promise.all([run("migrate").finished, run("migrate", { WEBHOOKS_SECRET_KEY: "" }).finished]);
  expect(migrations).toMatchObject([{ code: 0 }, { code: 0 }]);

  const web = run("web");
  await web.printed("is ready");
  const workerPort = await freePort();
  const worker = run("worker", { WEBHOOKS_WORKER_PORT: workerPort });
  await worker.printed("is ready");
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${workerPort}/health`)).json())
    .toEqual({ status: "ok" });
  expect(await run("try").finished).toMatchObject({ code: 0, stdout: expect.stringContaining("HTTP 204") });
  expect(await run("try", { WEBHOOKS_ADMIN_API_KEY: newKey() }).finished).toMatchObject(refusal("refused"));

  for (const role of [web, worker]) {
    role.child.kill("SIGTERM");
    expect(await role.finished).toMatchObject({ code: 0, stderr: "" });
  }
  expect(await run("try").finished).toMatchObject(refusal("Nothing answers"));
});

test("a wrong key stops the start, and rekey changes the key", async () => {
  const { env, run } = await ownDatabase();
  expect((await run("rekey").finished).code).toBe(0);
  const key = newKey();
  expect(await run("start", { WEBHOOKS_SECRET_KEY: key }).finished).toMatchObject(refusal("is not the key"));

  expect((await run("rekey", { WEBHOOKS_SECRET_KEY: `${key},${env.WEBHOOKS_SECRET_KEY}` }).finished).code).toBe(0);
  expect(await run("start", { WEBHOOKS_SECRET_KEY: key }).printed("is running")).not.toContain("keys.env");
});

test("a wrong setting is named in one line", async () => {
  const { env, run } = await ownDatabase();
  const start = (changes) => run("start", changes).finished;
  expect(await start({ WEBHOOKS_SECRET_KEY: "" })).toMatchObject(refusal("WEBHOOKS_SECRET_KEY is required"));
  expect(await start({ PORT: "http" })).toMatchObject(refusal("PORT must be"));
  expect(await start({ DATABASE_URL: `${env.DATABASE_URL}_typo` })).toMatchObject(refusal("does not exist"));
});

test.each(["web", "worker", "migrate", "rekey", "try"])("%s with no database says what to do", async (command) => {
  const { finished } = hookwell([command], { cwd: await emptyFolder() });
  expect(await finished).toMatchObject(refusal('Set DATABASE_URL, or run "hookwell start"'));
});
