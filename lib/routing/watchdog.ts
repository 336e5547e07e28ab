import { createContext, Script } from "node:vm";

export function isTimeout(error: unknown): boolean {
  return (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
}

const watchdog = { script: new Script("run()"), context: createContext() };

/** V8 ends a script at its timeout, even inside a regular expression. */
export function withinMs<Result>(timeout: number, run: () => Result, triesLeft = 3): Result {
  const before = process.cpuUsage();
  try {
    watchdog.context.run = run;
    return watchdog.script.runInContext(watchdog.context, { timeout });
  } catch (error) {
    // The timeout is by the wall clock, and on a crowded machine the script may hardly have run.
    const wasStarved = isTimeout(error) && process.cpuUsage(before).user / 1000 < timeout / 4;
    if (wasStarved && triesLeft > 1) return withinMs(timeout, run, triesLeft - 1);
    throw error;
  }
}
