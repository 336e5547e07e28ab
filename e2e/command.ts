import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageRoot } from "../lib/package-root.ts";

/** An empty working directory, with a space in its path, that goes when the test ends. */
export async function emptyFolder() {
  const folder = await mkdtemp(join(tmpdir(), "hookwell e2e "));
  onTestFinished(() => rm(folder, { recursive: true, maxRetries: 10 }));
  return folder;
}

/** Runs the built command as a shell would: in its own process group, with only the given settings. */
export function hookwell(args, { cwd, env = {} }) {
  const { PATH, NEXT_DIST_DIR } = process.env;
  const child = spawn(process.execPath, [join(packageRoot, "dist/cli.js"), ...args], {
    cwd,
    env: { PATH, NEXT_DIST_DIR, ...env },
    detached: true,
  });
  let stdout = "";
  let stderr = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  // Its children share the pipes, so this also waits for the last of them.
  const finished = once(child, "close").then(([code]) => ({ code, stdout, stderr }));
  onTestFinished(async () => {
    child.kill("SIGTERM");
    await finished;
  });

  return {
    child,
    finished,
    pressCtrlC: () => process.kill(-child.pid, "SIGINT"),
    printed: (text) =>
      new Promise((resolve, reject) => {
        const check = () => stdout.includes(text) && resolve(stdout);
        child.stdout.on("data", check);
        check();
        finished.then(() => reject(new Error(`It ended without printing "${text}":\n${stdout}${stderr}`)));
      }),
  };
}
