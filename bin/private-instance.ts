import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Cluster, runningClusterUrl, startCluster } from "../lib/cluster/cluster.ts";
import { SetupError } from "../lib/problem.ts";
import { loadVariables, variable } from "./environment.ts";

// Read as this module loads, which is after `.env` and before the private URL goes into DATABASE_URL.
const dataDir = resolve(variable("WEBHOOKS_DATA_DIR") ?? ".hookwell");
const clusterDir = join(dataDir, "postgres");
const addressFile = join(dataDir, "address");
const ignoreFile = join(dataDir, ".gitignore");
export const keysFile = join(dataDir, "keys.env");

/** With no DATABASE_URL, Hookwell brings its own database and keys. */
export const isPrivate = !variable("DATABASE_URL");

/** Starts the private database, and puts its URL and keys into the environment. */
export async function startPrivateInstance(): Promise<Cluster> {
  const cluster = await startCluster({ dir: clusterDir }).catch(explainUnusableFolder);
  // The folder may well be inside the application's repository.
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "/.gitignore\n/address\n/keys.env\n/postgres/\n");
  adoptCluster(cluster.url);
  generateMissingKeys();
  return cluster;
}

/** With no DATABASE_URL, puts into the environment the private database that `hookwell start` is running. */
export async function findDatabase(): Promise<void> {
  if (!isPrivate) return;
  const url = await runningClusterUrl(clusterDir).catch(explainUnusableFolder);
  if (!url) {
    throw new SetupError(
      `DATABASE_URL is not set, and no private database is running in ${dataDir}. Set DATABASE_URL, or run "hookwell start" first ("npm start" in a checkout).`,
    );
  }
  adoptCluster(url);
}

/** Lets a command in another terminal find the API without being told the port again. */
export function recordAddress(url: string): void {
  writeFileSync(addressFile, url, { mode: 0o600 });
}

export function recordedAddress(): string | undefined {
  return isPrivate && existsSync(addressFile) ? readFileSync(addressFile, "utf8") : undefined;
}

function adoptCluster(url: string): void {
  Object.assign(process.env, { DATABASE_URL: url, DATABASE_URL_UNPOOLED: url });
  loadVariables(keysFile);
}

function generateMissingKeys(): void {
  const generated = {
    WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
    WEBHOOKS_ADMIN_API_KEY: randomBytes(24).toString("hex"),
    WEBHOOKS_ADMIN_EMAIL: "admin@example.com",
    WEBHOOKS_ADMIN_PASSWORD: randomBytes(12).toString("hex"),
  };
  const missing = Object.entries(generated).filter(([name]) => !variable(name));
  if (missing.length === 0) return;
  const lines = missing.map(([name, value]) => `${name}=${value}\n`).join("");
  // A file that was edited by hand may lack its last line break.
  appendFileSync(keysFile, existsSync(keysFile) ? `\n${lines}` : lines, { mode: 0o600, flush: true });
  loadVariables(keysFile);
}

function explainUnusableFolder(error: NodeJS.ErrnoException): never {
  if (!error.path?.startsWith(dataDir)) throw error;
  throw new SetupError(`Cannot use ${dataDir} (${error.code}). Set WEBHOOKS_DATA_DIR to a folder of your own.`);
}
