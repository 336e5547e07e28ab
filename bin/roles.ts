import { fork } from "node:child_process";
import { once } from "node:events";
import { youngGenerationFlag } from "./heap.ts";

// A worker needs up to 20 s to finish its requests and hand its work back.
const stopDeadlineMs = 28_000;

export interface Role {
  /** False if the process ended first, in which case it has printed the reason. */
  ready: Promise<boolean>;
  /** What went wrong, or nothing if the process stopped because it was asked to. */
  exited: Promise<string | undefined>;
  stop(): Promise<void>;
}

/** Runs `hookwell <name>` in a process of its own, so that it has a core to itself. */
export function forkRole(name: "web" | "worker", args: string[] = []): Role {
  const execArgv = name === "worker" ? [youngGenerationFlag, ...process.execArgv] : process.execArgv;
  const child = fork(String(process.argv[1]), [name, ...args], { execArgv });
  const exited = once(child, "exit").then(([code, signal]) =>
    code === 0 ? undefined : `The ${name} process ended unexpectedly (${signal ?? `exit code ${code}`}).`,
  );
  return {
    ready: Promise.race([once(child, "message").then(() => true), exited.then(() => false)]),
    exited,
    async stop() {
      child.kill("SIGTERM");
      const deadline = setTimeout(() => child.kill("SIGKILL"), stopDeadlineMs);
      await exited;
      clearTimeout(deadline);
    },
  };
}
