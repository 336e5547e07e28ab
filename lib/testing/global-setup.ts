import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { startCluster } from "../cluster/cluster.ts";
import { migrate } from "../db/migrate.ts";

declare module "vitest" {
  interface ProvidedContext {
    clusterUrl: string;
  }
}

const withoutDurability = { fsync: "off", synchronous_commit: "off", full_page_writes: "off" };

/** Each run has a cluster of its own. Its `template1` is migrated, so a new database is too. */
export default async function setup(project: TestProject) {
  // Tests that run the command must not meet a build older than the source.
  execFileSync(process.execPath, ["scripts/ensure.js", "command"], { stdio: "inherit" });
  const dir = await mkdtemp(join(tmpdir(), "hookwell-test-"));
  const cluster = await startCluster({
    dir,
    settings: { ...withoutDurability, shared_buffers: "64MB", max_connections: 300 },
  });
  const teardown = async () => {
    await cluster.stop();
    await rm(dir, { recursive: true });
  };
  try {
    await migrate(new URL("/template1", cluster.url).href);
  } catch (error) {
    await teardown();
    throw error;
  }
  project.provide("clusterUrl", cluster.url);
  return teardown;
}
