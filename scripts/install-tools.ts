// Installs a program that the checkout needs and npm cannot supply, or names the command that would.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadDotEnv, variable } from "../bin/environment.ts";
import { findBinaries, toolsDir } from "../lib/cluster/binaries.ts";
import { findRabbitmq } from "../lib/testing/rabbitmq.ts";

function isOnPath(program: string): boolean {
  return !spawnSync(program, ["--version"]).error;
}

function run(program: string, ...args: string[]): boolean {
  console.log(`> ${program} ${args.join(" ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, args, { stdio: "inherit", env }).status === 0;
}

function installFromDebian(name: string): boolean {
  if (process.getuid?.() !== 0 || !isOnPath("apt-get")) return false;
  return run("apt-get", "update") && run("apt-get", "install", "--yes", "--no-install-recommends", name);
}

function installFromCondaForge(name: string): boolean {
  const client = ["micromamba", "mamba", "conda"].find(isOnPath);
  if (!client) return false;
  return run(client, "create", "--yes", "--prefix", toolsDir, "--override-channels", "--channel", "conda-forge", name);
}

function giveUp(name: string, command: string): never {
  console.error(`${name} is missing, and could not be installed. Run this, then try again: ${command}`);
  process.exit(1);
}

function commandToInstall({ brew, apt }: { brew: string; apt: string }): string {
  return process.platform === "darwin" ? `brew install ${brew}` : `sudo apt-get install ${apt}`;
}

function ensurePostgres(): void {
  if (findBinaries()) return;
  if (installFromDebian("postgresql") && findBinaries()) return;
  if (installFromCondaForge("postgresql") && findBinaries()) return;
  giveUp("PostgreSQL", commandToInstall({ brew: "postgresql@17", apt: "postgresql" }));
}

/** Debian keeps it in /usr/sbin, which is not on an ordinary user's PATH. */
function ensurePgBouncer(): void {
  const isInstalled = () => isOnPath("pgbouncer") || isOnPath("/usr/sbin/pgbouncer");
  if (isInstalled() || (installFromDebian("pgbouncer") && isInstalled())) return;
  giveUp("PgBouncer", commandToInstall({ brew: "pgbouncer", apt: "pgbouncer" }));
}

function ensurePromtool(): void {
  // Before Debian 13 it comes only with the server.
  if (isOnPath("promtool") || installFromDebian("promtool") || installFromDebian("prometheus")) return;
  giveUp("promtool", commandToInstall({ brew: "prometheus", apt: "prometheus" }));
}

/** What runs the Python and Java code that docs/receivers.md gives to receivers. */
function ensureReceiverLanguages(): void {
  if (!isOnPath("javac") && !installFromDebian("default-jdk-headless")) {
    giveUp("Java", process.platform === "darwin" ? "brew install --cask temurin" : "sudo apt-get install default-jdk");
  }
  const packages = join(toolsDir, "python");
  if (existsSync(join(packages, "standardwebhooks"))) return;
  const install = () => run("python3", "-m", "pip", "install", "--quiet", "--target", packages, "standardwebhooks");
  if (install() || (installFromDebian("python3-pip") && install())) return;
  giveUp("Python's pip", process.platform === "darwin" ? "brew install python" : "sudo apt-get install python3-pip");
}

function ensureRabbitmq(): void {
  if (findRabbitmq() || installFromDebian("rabbitmq-server")) return;
  giveUp("RabbitMQ", commandToInstall({ brew: "rabbitmq", apt: "rabbitmq-server" }));
}

async function ensureChromium(): Promise<void> {
  if (isOnPath("chromium")) return;
  const { chromium } = await import("@playwright/test");
  if (existsSync(chromium.executablePath())) return;
  if (installFromDebian("chromium") && isOnPath("chromium")) return;
  if (run("node_modules/.bin/playwright", "install", "chromium")) return;
  giveUp("Chromium", "npx playwright install --with-deps chromium");
}

/** Someone who brings a database needs no PostgreSQL on this machine. */
function ensureDatabase(): void {
  loadDotEnv();
  if (!variable("DATABASE_URL")) ensurePostgres();
}

const installers = {
  postgres: ensurePostgres,
  database: ensureDatabase,
  pgbouncer: ensurePgBouncer,
  promtool: ensurePromtool,
  languages: ensureReceiverLanguages,
  rabbitmq: ensureRabbitmq,
  chromium: ensureChromium,
};
await installers[process.argv[2] as keyof typeof installers]();
