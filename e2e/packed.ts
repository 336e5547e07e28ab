import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv, promisify } from "node:util";
import { onTestFinished } from "vitest";
import { freePort } from "../lib/cluster/free-port.ts";
import { packageRoot } from "../lib/package-root.ts";

/** Without the variables by which `npm test` or a side build would point a program at the checkout. */
function usersEnvironment() {
  const ofThisRun = /^(NEXT_DIST_DIR|NODE_ENV|npm_config_(local_)?prefix|npm_(package|lifecycle)_.*)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !ofThisRun.test(name)));
}

export function runIn(cwd, program, ...args) {
  return promisify(execFile)(program, args, { cwd, env: usersEnvironment(), maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Installs packages in a folder as a user would, beside the dependencies of its package.json if it has one. */
export async function install(folder, ...packages) {
  await writeFile(join(folder, "package.json"), '{"type": "module"}', { flag: "wx" }).catch(() => {});
  await runIn(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...packages);
}

/** Packs the checkout, and installs the tarball in the folder. */
export async function installPacked(folder, ...otherPackages) {
  await runIn(packageRoot, "npm", "pack", "--loglevel=error", "--pack-destination", folder);
  const tarball = (await readdir(folder)).find((name) => name.endsWith(".tgz"));
  await install(folder, `./${tarball}`, ...otherPackages);
}

/** Runs `npx hookwell start` in the folder, on a private database, until the test ends. */
export async function startInstalled(folder, variables = {}) {
  const PORT = await freePort();
  const env = { ...usersEnvironment(), PORT, ...variables };
  const npx = spawn("npx", ["--no", "hookwell", "start"], { cwd: folder, env, detached: true });
  const closed = once(npx, "close");
  onTestFinished(async () => {
    if (npx.exitCode === null) process.kill(-npx.pid, "SIGINT");
    await closed;
  });
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [npx.stdout, npx.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (output.includes("is running")) resolve();
      });
    }
    closed.then(() => reject(new Error(`hookwell start ended:\n${output}`)));
  });

  const read = (file) => readFile(join(folder, ".hookwell", file), "utf8");
  const keys = parseEnv(await read("keys.env"));
  return {
    url: `http://127.0.0.1:${PORT}`,
    databaseUrl: await read("postgres/url"),
    secretKey: keys.WEBHOOKS_SECRET_KEY,
    apiKey: keys.WEBHOOKS_ADMIN_API_KEY,
  };
}
