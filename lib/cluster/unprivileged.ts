import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { chmodSync, chownSync, closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../problem.ts";

const isRoot = process.getuid?.() === 0;

/** PostgreSQL refuses to run as root, so root runs it as someone else. Anyone else runs it as themselves. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (!isRoot) return undefined;
  for (const name of ["postgres", "nobody"]) {
    const [uid, gid] = ["-u", "-g"].map((flag) => Number(spawnSync("id", [flag, name], { encoding: "utf8" }).stdout));
    if (uid && gid) return { uid, gid };
  }
  throw new SetupError('PostgreSQL cannot run as root, and there is no user "postgres" or "nobody" to run it as.');
}

/** Lets the server use the named entries of the cluster's folder, and nothing else in it. */
export function handOver(dir: string, ...names: string[]): void {
  const account = serverAccount();
  if (!account) return;
  chmodSync(dir, 0o711);
  for (const name of names) chownSync(join(dir, name), account.uid, account.gid);
}

/**
 * How the server refers to an entry of the cluster's folder. Its account may be unable to enter the folders above
 * (/root, for one), so it goes through the descriptor that `spawnUnprivileged` opens for it.
 */
export function serverPath(dir: string, name: string): string {
  return join(isRoot && process.platform === "linux" ? "/proc/self/fd/3" : dir, name);
}

export function logPath(dir: string): string {
  return join(dir, "postgres.log");
}

/** Runs in a process group of its own: Ctrl-C must not stop the database before its clients have finished. */
export function spawnUnprivileged(dir: string, program: string, args: string[]): ChildProcess {
  const log = openSync(logPath(dir), "w", 0o600);
  const folder = openSync(dir, "r");
  try {
    return spawn(program, args, {
      ...serverAccount(),
      cwd: "/",
      env: { PATH: process.env.PATH, LC_ALL: "C" } as unknown as NodeJS.ProcessEnv,
      stdio: ["pipe", log, log, folder],
      detached: true,
    });
  } finally {
    closeSync(log);
    closeSync(folder);
  }
}
