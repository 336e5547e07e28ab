import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { SetupError } from "../problem.ts";
import { requireBinaries } from "./binaries.ts";
import { freePort } from "./free-port.ts";
import { handOver, logPath, serverPath, spawnUnprivileged } from "./unprivileged.ts";

export interface Cluster {
  url: string;
  /** Settles when the server has ended, whether or not it was asked to. */
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

type ServerSettings = Record<string, string | number>;

const user = "hookwell";

// With no Unix socket, the password is the only way in for other local users.
const defaultSettings = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  max_connections: 200,
  shared_buffers: "256MB",
  max_wal_size: "2GB",
};

// The kernel closes our end of the server's stdin however we end, so the server stops even after `kill -9`.
const runUntilStdinCloses = 'exec 4<&0; "$@" & server=$!; (read _ <&4; kill -INT $server) & wait $server';

// The last server is still on its way out, or someone took the port just after we found it free.
const passingFailure = /lock file .* already exists|shared memory block .* still in use|could not bind/;
const maxLaunches = 120;

/** Runs PostgreSQL on the data in `dir`, which is created on first use. The server never outlives this process. */
export async function startCluster(options: { dir: string; settings?: ServerSettings }): Promise<Cluster> {
  const dir = resolve(options.dir);
  if (!existsSync(join(dir, "data"))) await initialise(dir, options.settings?.fsync === "off");
  await evictOrphan(dir);
  handOver(dir, "data");
  const binaries = requireBinaries({ major: Number(readFileSync(join(dir, "data", "PG_VERSION"), "utf8")) });
  for (let launches = 1; ; launches++) {
    const cluster = await launch(dir, binaries, { ...defaultSettings, ...options.settings });
    if (cluster) return cluster;
    if (launches === maxLaunches || !passingFailure.test(readFileSync(logPath(dir), "utf8"))) throw failure(dir);
    await sleep(250);
  }
}

/** The URL of the cluster in `dir`, if some process is running it now. */
export async function runningClusterUrl(dir: string): Promise<string | undefined> {
  const url = lastUrl(dir);
  return url && (await ownerPid(url)) ? url : undefined;
}

/** Builds the data under another name first, so that an interrupted first start leaves nothing half made. */
async function initialise(dir: string, skipSync: boolean): Promise<void> {
  const binaries = requireBinaries();
  const draft = "data.new";
  rmSync(join(dir, draft), { recursive: true, force: true });
  mkdirSync(join(dir, draft), { recursive: true, mode: 0o700 });
  writeFileSync(join(dir, "password"), randomBytes(24).toString("hex"), { mode: 0o600, flush: true });
  handOver(dir, draft, "password");
  const initdb = spawnUnprivileged(dir, join(binaries, "initdb"), [
    `--pgdata=${serverPath(dir, draft)}`,
    `--username=${user}`,
    `--pwfile=${serverPath(dir, "password")}`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    `--locale=${process.platform === "darwin" ? "en_US" : "C"}.UTF-8`,
    ...(skipSync ? ["--no-sync"] : []),
  ]);
  const [exitCode] = await once(initdb, "exit");
  if (exitCode !== 0) throw failure(dir);
  renameSync(join(dir, draft), join(dir, "data"));
}

async function launch(dir: string, binaries: string, settings: ServerSettings): Promise<Cluster | undefined> {
  // Keeping the last port keeps the URL valid in the application's own settings.
  const port = await freePort(Number(URL.parse(lastUrl(dir) ?? "")?.port ?? 0));
  const url = `postgres://${user}:${readFileSync(join(dir, "password"), "utf8")}@127.0.0.1:${port}/postgres`;
  const flags = Object.entries({ ...settings, port, "hookwell.owner_pid": process.pid }).flatMap(([name, value]) => [
    "-c",
    `${name}=${value}`,
  ]);
  const command = [join(binaries, "postgres"), "-D", serverPath(dir, "data"), ...flags];
  const server = spawnUnprivileged(dir, "/bin/sh", ["-c", runUntilStdinCloses, "sh", ...command]);
  const exited = once(server, "exit");
  while ((await ownerPid(url)) !== process.pid) {
    if (server.exitCode !== null || server.signalCode !== null) return undefined;
    await sleep(25);
  }
  writeFileSync(join(dir, "url"), url, { mode: 0o600 });
  return {
    url,
    exited,
    async stop() {
      server.stdin?.end();
      await exited;
    },
  };
}

/** A server survives its owner only when the shell that watches over it was killed as well. */
async function evictOrphan(dir: string): Promise<void> {
  const url = lastUrl(dir);
  const owner = url && (await ownerPid(url));
  if (!owner) return;
  if (signal(owner, 0)) {
    throw new SetupError(
      `Hookwell is already running on ${dir} (process ${owner}). Stop it, or set WEBHOOKS_DATA_DIR to another folder.`,
    );
  }
  signal(Number.parseInt(readFileSync(join(dir, "data", "postmaster.pid"), "utf8"), 10), "SIGINT");
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function lastUrl(dir: string): string | undefined {
  const file = join(dir, "url");
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

/** The process that started the server at `url`, or nothing when no server there accepts our password. */
async function ownerPid(url: string): Promise<number | undefined> {
  const sql = postgres(url, { max: 1, ssl: false, connect_timeout: 5, fetch_types: false });
  try {
    const [row] = await sql<{ pid: number }[]>`select current_setting('hookwell.owner_pid')::int as pid`;
    return row?.pid;
  } catch {
    return undefined;
  } finally {
    await sql.end({ timeout: 0 });
  }
}

function failure(dir: string): SetupError {
  const lines = readFileSync(logPath(dir), "utf8").trim().split("\n");
  const cause = lines.find((line) => /FATAL|PANIC|error:/.test(line)) ?? lines.at(-1);
  return new SetupError(`PostgreSQL did not start: ${cause} (see ${logPath(dir)})`);
}
