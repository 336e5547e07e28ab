// Brings the named targets up to date, dependencies first: node scripts/ensure.js command console
// It runs before anything is installed, so it is plain JavaScript and imports only Node's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(dirname(dirname(fileURLToPath(import.meta.url))));
process.env.NEXT_TELEMETRY_DISABLED = "1";

const manifests = ["package.json", "package-lock.json"];
const sources = [...manifests, "tsconfig.json", "lib", "drizzle"];
const nodeScript = (...args) => [process.execPath, "--import=tsx", ...args];

/** A target's stamp holds the hash of the inputs that it was made from, and is deleted along with its output. */
const targets = {
  dependencies: {
    notice: "Installing dependencies",
    inputs: manifests,
    stamp: "node_modules/.hookwell.sha256",
    // No dependency needs an install script, and this package's own `prepare` would build every target.
    command: "npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund --loglevel=error".split(" "),
  },
  postgres: { command: nodeScript("scripts/install-tools.ts", "postgres") },
  database: { command: nodeScript("scripts/install-tools.ts", "database") },
  pgbouncer: { command: nodeScript("scripts/install-tools.ts", "pgbouncer") },
  promtool: { command: nodeScript("scripts/install-tools.ts", "promtool") },
  languages: { command: nodeScript("scripts/install-tools.ts", "languages") },
  rabbitmq: { command: nodeScript("scripts/install-tools.ts", "rabbitmq") },
  chromium: { command: nodeScript("scripts/install-tools.ts", "chromium") },
  command: {
    notice: "Building the command",
    inputs: [...sources, "bin", "worker", "scripts/bundle.ts"],
    stamp: "dist/.command.sha256",
    command: nodeScript("scripts/bundle.ts", "command"),
  },
  library: {
    notice: "Building the library",
    inputs: [...sources, "tsconfig.build.json", "scripts/bundle.ts"],
    stamp: "dist/.library.sha256",
    command: nodeScript("scripts/bundle.ts", "library"),
  },
  console: {
    notice: "Building the console",
    inputs: [...sources, "app", "components", "public", "next.config.ts", "postcss.config.mjs", "proxy.ts"],
    stamp: join(process.env.NEXT_DIST_DIR || ".next", ".console.sha256"),
    command: [process.execPath, "node_modules/next/dist/bin/next", "build"],
  },
};

function filesUnder(path) {
  if (!existsSync(path) || /\.test\.tsx?$|^lib\/testing$/.test(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder).sort()) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

function run([program, ...args]) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function ensure({ notice, inputs, stamp, command }) {
  if (!stamp) return run(command);
  const wanted = fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.log(`${notice}...`);
  if (existsSync(stamp)) writeFileSync(stamp, "unfinished");
  run(command);
  writeFileSync(stamp, wanted);
}

const oldestNode = JSON.parse(readFileSync("package.json", "utf8")).engines.node.replace(">=", "");
if (process.versions.node.localeCompare(oldestNode, "en", { numeric: true }) < 0) {
  console.error(`Hookwell needs Node ${oldestNode} or later; this is ${process.versions.node}.`);
  process.exit(1);
}

for (const name of ["dependencies", ...process.argv.slice(2)]) ensure(targets[name]);
