import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { requireBinaries } from "./binaries.ts";
import { runningClusterUrl, startCluster } from "./cluster.ts";

let parent;
let dir;

// Only its owner can enter a temporary folder, which puts the data out of reach of the user that root drops to.
beforeAll(async () => {
  parent = await mkdtemp(join(tmpdir(), "hookwell-cluster-"));
  dir = join(parent, "my data");
});
afterAll(() => rm(parent, { recursive: true }));

async function start(settings = {}) {
  const cluster = await startCluster({ dir, settings });
  onTestFinished(cluster.stop);
  return cluster;
}

async function query(url, statement) {
  const sql = postgres(url);
  return sql.unsafe(statement).finally(() => sql.end());
}

test("keeps its data and its URL across a restart", async () => {
  const first = await start();
  await query(first.url, "create table kept as select 'é' as letter");
  expect(await runningClusterUrl(dir)).toBe(first.url);
  await first.stop();
  expect(await runningClusterUrl(dir)).toBeUndefined();

  const second = await start();
  expect(second.url).toBe(first.url);
  expect(await query(second.url, "select upper(letter), current_setting('fsync') as fsync from kept")).toEqual([
    { upper: "É", fsync: "on" },
  ]);
});

test("lets nobody in without the password, which only its owner can read", async () => {
  const { url } = await start();
  const guess = Object.assign(new URL(url), { password: "guess" }).href;
  await expect(query(guess, "select 1")).rejects.toThrow("password authentication failed");
  expect(await query(url, "show unix_socket_directories")).toEqual([{ unix_socket_directories: "" }]);
  for (const name of ["password", "url", "data"]) expect((await stat(join(dir, name))).mode & 0o077).toBe(0);
});

test("moves to another port when its own is taken", async () => {
  const first = await start();
  await first.stop();
  const squatter = createServer((socket) => socket.destroy()).listen(Number(new URL(first.url).port), "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");

  const second = await start();
  expect(second.url).not.toBe(first.url);
  expect(await query(second.url, "select 1 as one")).toEqual([{ one: 1 }]);
});

test("refuses a folder that is in use", async () => {
  await start();
  await expect(startCluster({ dir })).rejects.toThrow(`already running on ${dir} (process ${process.pid})`);
});

test("stops when its owner is killed", async () => {
  const script = `import { startCluster } from ${JSON.stringify(new URL("cluster.ts", import.meta.url))};
    console.log((await startCluster({ dir: process.argv[1] })).url);`;
  const owner = spawn(process.execPath, ["--import=tsx", "--input-type=module", "--eval", script, dir]);
  await once(owner.stdout, "data");
  owner.kill("SIGKILL");
  await expect.poll(() => runningClusterUrl(dir)).toBeUndefined();
  expect(await query((await start()).url, "select 1 as one")).toEqual([{ one: 1 }]);
});

test("passes on the server's reason for not starting", async () => {
  await expect(start({ no_such_setting: 1 })).rejects.toThrow(/did not start: .*"no_such_setting"/);
});

test("says what to install when there is no suitable PostgreSQL", () => {
  expect(() => requireBinaries({ folders: [parent] })).toThrow("apt-get install postgresql");
  expect(() => requireBinaries({ major: 9 })).toThrow("made by PostgreSQL 9, which is not installed");
});
