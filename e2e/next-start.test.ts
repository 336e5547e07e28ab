import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../lib/cluster/free-port.ts";
import { createClient } from "../lib/index.ts";
import { packageRoot } from "../lib/package-root.ts";
import { createTestDatabase } from "../lib/testing/database.ts";
import { createTestInstance, eventually } from "../lib/testing/instance.ts";
import { startPgBouncer } from "../lib/testing/pgbouncer.ts";
import { addReceiver } from "../lib/testing/traffic.ts";

test("plain `next start` serves through a pooler, and what it acknowledged needs nothing more of it", async () => {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const DATABASE_URL = await startPgBouncer(database.url);
  const hookwell = await createTestInstance({ DATABASE_URL, DATABASE_URL_UNPOOLED: database.url });
  const receiver = await addReceiver(hookwell);

  const port = await freePort();
  const next = spawn(process.execPath, ["node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1", "-p", port], {
    cwd: packageRoot,
    env: { ...process.env, ...hookwell.env, NODE_ENV: "production" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(next, "exit");
  const kill = () => next.kill("SIGKILL") && exited;
  onTestFinished(kill);

  const url = `http://127.0.0.1:${port}`;
  await eventually(async () => expect((await fetch(`${url}/api/v1/ready`)).status).toBe(200));
  expect(await (await fetch(url)).text()).toContain('type="password"');
  const { id } = await createClient({ url, apiKey: hookwell.env.WEBHOOKS_ADMIN_API_KEY }).fire("a", 1);
  await kill();

  await hookwell.startWorker();
  await eventually(() => expect(receiver.requests).toMatchObject([{ id }]));
});
