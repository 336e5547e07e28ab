import type { Log } from "../lib/log.ts";

const parentCheckMs = 100;

/**
 * Settles at the first request to stop; until it is called, a signal ends the process at once. Repeats are ignored,
 * since one Ctrl-C arrives from the terminal and again from npm or `hookwell start`.
 */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}

/** Reports a role as ready, to `hookwell start` if that is the parent or else to the log, and waits to be stopped. */
export async function serveUntilStopped(log: Log, role: string): Promise<void> {
  const stop = stopRequested();
  if (process.send) process.send("ready");
  else log.info(`${role} is ready`);
  await stop;
}

/** A parent that is killed outright cannot pass the signal on, and an orphan would keep the port and the data. */
export function exitWithParent(): void {
  const exit = () => process.exit(1);
  if (process.send) {
    if (!process.connected) exit();
    process.once("disconnect", exit);
  } else if (isCheckoutScript()) {
    const parent = process.ppid;
    setInterval(() => process.ppid === parent || exit(), parentCheckMs).unref();
  }
}

/** Whether this runs under one of Hookwell's own npm scripts, such as `npm start`. */
export function isCheckoutScript(): boolean {
  return process.env.npm_package_name === "hookwell" && process.env.npm_command !== "exec";
}
