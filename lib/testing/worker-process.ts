import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { packageRoot } from "../package-root.ts";
import { eventually } from "./instance.ts";

/** Runs the built `hookwell worker` as a process of its own, until the test ends. Resolves once it holds a lease. */
export async function spawnWorker(hookwell, variables = {}) {
  const child = spawn(process.execPath, [join(packageRoot, "dist/cli.js"), "worker"], {
    env: { PATH: process.env.PATH, ...hookwell.env, ...variables },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const worker = { child, exited: once(child, "exit"), output: "" };
  child.stdout.on("data", (chunk) => {
    worker.output += chunk;
  });
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await worker.exited;
  });
  await eventually(async () => {
    expect(await hookwell.sql`select from webhooks.worker where name like ${`%:${child.pid}`}`).toHaveLength(1);
  });
  return worker;
}
