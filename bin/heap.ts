import { setFlagsFromString } from "node:v8";

/** Node 20's default. Later versions size the young generation by the machine's memory, at up to four times this. */
export const youngGenerationFlag = "--max-semi-space-size=16";

const collectorFlags = [
  // With memory to spare, V8 lets the heap reach four times the live data between collections.
  "--heap-growing-percent=150",
  // A claim outlives a scavenge or two. V8 takes that for a long life, and would start each one in the old generation.
  "--no-allocation-site-pretenuring",
];

/** Keeps a busy worker small without a hard limit, which a burst of large events could turn into a crash. */
export function keepHeapSmall(): void {
  const { execve } = process as { execve?(file: string, args: string[], env: NodeJS.ProcessEnv): never };
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  // The young generation can only be sized as Node starts. `execve` starts it again under the same process id.
  if (execve && !flags.includes("--max-semi-space-size")) {
    const args = [process.execPath, youngGenerationFlag, ...process.execArgv, ...process.argv.slice(1)];
    execve(process.execPath, args, process.env);
  }
  for (const flag of collectorFlags) setFlagsFromString(flag);
}
