import { type ChildProcess, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { build } from "esbuild";
import { packageRoot } from "../../lib/package-root.ts";
import { readyId } from "./ipc.ts";
import type { Stage } from "./stage.ts";

const programs = ["receiver", "baseline-worker", "ceiling-sender", "bare-api"] as const;

/** Bundled as Hookwell is, so that no contender pays for a TypeScript loader in time or memory. */
export async function buildPrograms(dir: string): Promise<void> {
  await build({
    entryPoints: programs.map((name) => join(packageRoot, "bench", `${name}.ts`)),
    outdir: dir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
}

type AnyMethods = Record<string, (argument: never) => unknown>;

export interface Program<Methods extends AnyMethods> {
  pid: number;
  ask<Name extends keyof Methods>(
    method: Name,
    ...argument: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>>;
}

/** Resolves once the program has called `answerParent`. */
export async function startProgram<Methods extends AnyMethods>(
  stage: Stage,
  name: (typeof programs)[number],
  options: object,
): Promise<Program<Methods>> {
  const child = fork(join(stage.dir, `${name}.mjs`), [JSON.stringify(options)], {
    execArgv: [],
    serialization: "advanced",
  });
  const pid = supervise(stage, name, child);
  const waiting = new Map<number, (result: never) => void>();
  const reply = (id: number) => new Promise<never>((resolve) => waiting.set(id, resolve));
  child.on("message", ({ id, result }: { id: number; result: never }) => {
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  await reply(readyId);

  let lastId = readyId;
  return {
    pid,
    ask(method, ...[argument]) {
      child.send({ id: ++lastId, method, argument });
      return reply(lastId);
    },
  };
}

/** Runs the built command away from any `.env`, with only the variables given, and returns its process id. */
export function startCommand(stage: Stage, role: "worker" | "web", variables: Record<string, string>): number {
  const nodeOptions = process.env.BENCH_NODE_OPTIONS?.match(/\S+/g) ?? [];
  const flags = nodeOptions.length > 0 ? [`--diagnostic-dir=${process.cwd()}`, ...nodeOptions] : [];
  const child = spawn(process.execPath, [...flags, join(packageRoot, "dist", "cli.js"), role], {
    cwd: stage.dir,
    env: { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", ...variables },
    stdio: ["ignore", process.env.BENCH_LOG ? "inherit" : "ignore", "inherit"],
  });
  return supervise(stage, role, child);
}

function supervise(stage: Stage, name: string, child: ChildProcess): number {
  if (child.pid === undefined) throw new Error(`The ${name} process did not start.`);
  const stop = () => child.kill();
  const exited = once(child, "exit");
  process.on("exit", stop);
  child.on("error", stage.fail);
  child.on("exit", (code, signal) => {
    process.off("exit", stop);
    if (!child.killed)
      stage.fail(new Error(`The ${name} process ended (${signal ?? code}). BENCH_LOG=1 shows its log.`));
  });
  stage.defer(() => {
    stop();
    return exited;
  });
  return child.pid;
}
