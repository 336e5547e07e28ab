import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseEnv, promisify } from "node:util";
import { onTestFinished } from "vitest";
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

/** Installs the checkout, packed or from its last commit, beside the other dependencies of the folder's package.json. */
export async function installIn(folder, { fromGit }) {
  const source = fromGit ? `git+${pathToFileURL(packageRoot)}` : await packInto(folder);
  await runIn(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `hookwell@${source}`);
}

async function packInto(folder) {
  await runIn(packageRoot, "npm", "pack", "--loglevel=error", "--pack-destination", folder);
  return `file:${(await readdir(folder)).find((name) => name.endsWith(".tgz"))}`;
}

/** Runs a server in the folder until the test ends, and waits for it to print `readyText`. */
export async function serveIn(cwd, [program, ...args], readyText, variables = {}) {
  const server = spawn(program, args, { cwd, env: { ...usersEnvironment(), ...variables }, detached: true });
  const closed = once(server, "close");
  onTestFinished(async () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGINT");
    await closed;
  });
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (output.includes(readyText)) resolve();
      });
    }
    closed.then(() => reject(new Error(`${program} ${args.join(" ")} ended:\n${output}`)));
  });
}

/** Runs `npx hookwell start` in the folder, on a private database, until the test ends. */
export async function startInstalled(folder, PORT) {
  await serveIn(folder, ["npx", "--no", "hookwell", "start"], "is running", { PORT });

  const read = (file) => readFile(join(folder, ".hookwell", file), "utf8");
  const keys = parseEnv(await read("keys.env"));
  return {
    url: `http://127.0.0.1:${PORT}`,
    databaseUrl: await read("postgres/url"),
    secretKey: keys.WEBHOOKS_SECRET_KEY,
    apiKey: keys.WEBHOOKS_ADMIN_API_KEY,
  };
}
