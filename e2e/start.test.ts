import { execFileSync } from "node:child_process";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { runningClusterUrl } from "../lib/cluster/cluster.ts";
import { freePort } from "../lib/cluster/free-port.ts";
import { startReceiver } from "../lib/testing/receiver.ts";
import { emptyFolder, hookwell } from "./command.ts";

async function start(cwd, env = {}) {
  const port = await freePort();
  const server = hookwell(["start"], { cwd, env: { PORT: port, ...env } });
  const welcome = await server.printed("Try it");
  const keysFile = join(cwd, ".hookwell/keys.env");
  const keys = parseEnv(await readFile(keysFile, "utf8"));
  const url = `http://127.0.0.1:${port}`;
  const api = async (path, body) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${keys.WEBHOOKS_ADMIN_API_KEY}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    return response.json();
  };
  return { ...server, welcome, port, url, keys, keysFile, api };
}

const clusterIn = (cwd) => runningClusterUrl(join(cwd, ".hookwell/postgres"));

test("a newcomer starts, opens the console, gets a verified webhook and presses Ctrl-C", async () => {
  const cwd = await emptyFolder();
  const server = await start(cwd);
  expect(server.welcome).toContain(`http://localhost:${server.port}`);
  expect(server.welcome).toContain(server.keysFile);
  expect(server.welcome).toContain("npx hookwell try");
  expect((await stat(server.keysFile)).mode & 0o777).toBe(0o600);

  const page = await fetch(server.url);
  expect([page.status, await page.text()]).toEqual([200, expect.stringContaining("Hookwell")]);

  const trial = await hookwell(["try"], { cwd }).finished;
  expect(trial).toMatchObject({ code: 0, stderr: "" });
  expect(trial.stdout).toContain('"data":{"message":"Hello from Hookwell"}');
  expect(trial.stdout).toContain("HTTP 204");
  expect((await server.api("/tenants/default/endpoints")).data).toEqual([]);

  server.pressCtrlC();
  const { code, stdout, stderr } = await server.finished;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  for (const name of ["SECRET_KEY", "ADMIN_API_KEY", "ADMIN_PASSWORD"]) {
    expect(stdout).not.toContain(server.keys[`WEBHOOKS_${name}`]);
  }
  expect(await clusterIn(cwd)).toBeUndefined();
});

test("after kill -9 nothing is left running, and the next start finds the data", async () => {
  const cwd = await emptyFolder();
  const first = await start(cwd);
  await first.api("/tenants", { id: "acme" });
  first.child.kill("SIGKILL");
  await first.finished;
  await expect.poll(() => clusterIn(cwd)).toBeUndefined();

  const second = await start(cwd);
  expect(second.keys).toEqual(first.keys);
  expect(await second.api("/tenants/acme")).toMatchObject({ id: "acme" });
});

test("Ctrl-C lets a delivery in progress finish and be recorded", async () => {
  const cwd = await emptyFolder();
  const first = await start(cwd);
  const receiver = await startReceiver(() => first.printed("Stopping").then(() => 204));
  const endpoint = { url: receiver.url, internalAllowlist: ["127.0.0.1"], eventTypes: ["*"] };
  await first.api("/tenants/default/endpoints", endpoint);
  await first.api("/tenants/default/events", { type: "order.created", data: {} });
  await expect.poll(() => receiver.requests).toHaveLength(1);
  first.pressCtrlC();
  expect((await first.finished).code).toBe(0);

  const second = await start(cwd);
  const { data } = await second.api("/tenants/default/deliveries");
  expect(data).toMatchObject([{ status: "delivered", attemptCount: 1 }]);
});

test("the other commands find the private database, and a second start is refused", async () => {
  const cwd = await emptyFolder();
  await start(cwd);
  const run = (...args) => hookwell(args, { cwd }).finished;

  expect(await run("migrate")).toMatchObject({ code: 0, stdout: "The database is up to date.\n" });
  expect(await run("rekey")).toMatchObject({ code: 0, stdout: expect.stringContaining("re-encrypted") });
  expect((await run("reset-password", "admin@example.com")).stdout).toMatch(/^New password for \S+: \S{12,}\n$/);
  expect(await run("reset-password", "nobody@example.com")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^.*user.*\n$/),
  });
  expect(await run("start")).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Hookwell is already running/) });
});

test("stops everything, and says why, when the worker dies", async () => {
  const cwd = await emptyFolder();
  const server = await start(cwd);
  const workerPid = execFileSync("pgrep", ["-P", String(server.child.pid), "-f", "cli.js worker$"]);
  process.kill(Number(workerPid), "SIGKILL");
  expect(await server.finished).toMatchObject({
    code: 1,
    stderr: "The worker process ended unexpectedly (SIGKILL).\n",
  });
  expect(await clusterIn(cwd)).toBeUndefined();
});

test("reads .env, and names a port that is in use", async () => {
  const cwd = await emptyFolder();
  const { port } = new URL((await startReceiver()).url);
  await writeFile(join(cwd, ".env"), `\ufeffPORT=${port}\r\nDATABASE_URL=\r\nWEBHOOKS_DATA_DIR="my data"\r\n`);
  expect(await hookwell(["start"], { cwd }).finished).toMatchObject({
    code: 1,
    stderr: `Port ${port} is in use. Stop what is using it, or set PORT to another.\n`,
  });
  expect((await stat(join(cwd, "my data/keys.env"))).isFile()).toBe(true);
});
