import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { freePort } from "../lib/cluster/free-port.ts";
import { createTestInstance } from "../lib/testing/instance.ts";
import { emptyFolder, hookwell } from "./command.ts";

test("the demo leaves a real install's database, keys and folder alone, and stops on Ctrl-C", async () => {
  const real = await createTestInstance();
  const cwd = await emptyFolder();
  await writeFile(
    join(cwd, ".env"),
    Object.entries(real.env).map((pair) => `${pair.join("=")}\n`),
  );
  const PORT = await freePort();
  const demo = hookwell(["demo"], { cwd, env: { PORT, DATABASE_URL: real.env.DATABASE_URL } });
  await demo.printed("moved clock");

  const keys = parseEnv(await readFile(join(cwd, ".hookwell/demo/keys.env"), "utf8"));
  const getDeliveries = (key) =>
    fetch(`http://127.0.0.1:${PORT}/api/v1/tenants/acme/deliveries?status=delivered`, {
      headers: { authorization: `Bearer ${key}` },
    });
  await expect
    .poll(async () => (await (await getDeliveries(keys.WEBHOOKS_ADMIN_API_KEY)).json()).data)
    .toHaveLength(50);
  expect((await getDeliveries(real.env.WEBHOOKS_ADMIN_API_KEY)).status).toBe(401);

  demo.pressCtrlC();
  expect(await demo.finished).toMatchObject({ code: 0, stderr: "" });
  expect(await readdir(join(cwd, ".hookwell"))).toEqual(["demo"]);
  expect(await real.sql`select from webhooks.endpoint`).toHaveLength(0);
});
