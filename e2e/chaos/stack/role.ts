import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { youngGenerationFlag } from "../../../bin/heap.ts";
import { freePort } from "../../../lib/cluster/free-port.ts";
import { packageRoot } from "../../../lib/package-root.ts";
import type { Link } from "./link.ts";
import { until } from "./until.ts";

/** What most platforms allow between SIGTERM and SIGKILL. */
const stopDeadlineMs = 30_000;

interface RoleOptions {
  command: "web" | "worker";
  name: string;
  /** The working directory, which gets the log. */
  dir: string;
  link: Link;
  env: Record<string, string>;
}

/** One `hookwell web` or `hookwell worker` of the built command. It never outlives this process. */
export class Role {
  readonly name: string;
  readonly link: Link;
  /** Set while the process is serving. */
  url: string | undefined;
  /** How it ended, each time that nobody had asked it to. */
  readonly crashes: string[] = [];
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: RoleOptions) {
    this.name = options.name;
    this.link = options.link;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** A process refuses to start without its database, so this tries again, as a supervisor would. */
  async start(): Promise<void> {
    await until(`${this.name} to start`, () => this.#launch());
  }

  signal(name: NodeJS.Signals): void {
    this.#child?.kill(name);
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    this.url = undefined;
    this.signal(signal);
    const deadline = setTimeout(() => this.signal("SIGKILL"), stopDeadlineMs);
    await this.#exited;
    clearTimeout(deadline);
  }

  async isHealthy(): Promise<boolean> {
    const path = this.options.command === "web" ? "/api/v1/ready" : "/health";
    return this.url !== undefined && (await fetch(this.url + path)).ok;
  }

  async #launch(): Promise<boolean> {
    const { command, dir, env } = this.options;
    const port = String(await freePort());
    const log = openSync(join(dir, `${this.name}.log`), "a");
    const child = fork(join(packageRoot, "dist", "cli.js"), [command], {
      cwd: dir,
      env: { ...env, [command === "web" ? "PORT" : "WEBHOOKS_WORKER_PORT"]: port } as NodeJS.ProcessEnv,
      execArgv: command === "worker" ? [youngGenerationFlag] : [],
      stdio: ["ignore", log, log, "ipc"],
    });
    closeSync(log);
    this.#child = child;
    this.#exited = once(child, "exit").then(([code, signal]) => {
      if (this.url) this.crashes.push(`${this.name} ended by itself (${signal ?? `exit code ${code}`})`);
      this.url = undefined;
    });
    const isReady = await Promise.race([once(child, "message").then(() => true), this.#exited.then(() => false)]);
    if (isReady) this.url = `http://127.0.0.1:${port}`;
    return isReady;
  }
}
