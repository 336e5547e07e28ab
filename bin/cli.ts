#!/usr/bin/env node
import { program } from "commander";
import { driverError } from "../lib/db/errors.ts";
import { isProblem, SetupError } from "../lib/problem.ts";
import { version } from "../lib/version.ts";
import { loadDotEnv } from "./environment.ts";
import { exitWithParent } from "./lifetime.ts";

/** A command is loaded only when it runs, so that a worker never holds Next.js in memory. */
function lazily<Args extends unknown[]>(load: () => Promise<{ run(...args: Args): Promise<void> }>) {
  return async (...args: Args) => (await load()).run(...args);
}

const devOption = ["--dev", "compile the console on demand and reload it on change (in a checkout)"] as const;

program
  .name("hookwell")
  .description("Signed, retried and visible webhooks from the Postgres you already have")
  .version(version)
  .showHelpAfterError('Run "hookwell --help" for the commands.')
  .hook("preAction", loadDotEnv);

program
  .command("start")
  .description("migrate, then run web and worker; on a private database unless DATABASE_URL is set")
  .option(...devOption)
  .action(lazily(() => import("./commands/start.ts")));

program
  .command("web")
  .description("serve the console and the REST API")
  .option(...devOption)
  .action(lazily(() => import("./commands/web.ts")));

program
  .command("worker")
  .description("route and deliver events")
  .action(lazily(() => import("./commands/worker.ts")));

program
  .command("migrate")
  .description("apply the database migrations that are missing")
  .action(lazily(() => import("./commands/migrate.ts")));

program
  .command("try")
  .description("send one event through a running Hookwell to a local receiver that verifies it")
  .action(lazily(() => import("./commands/try.ts")));

program
  .command("rekey")
  .description("re-encrypt every secret under the first key in WEBHOOKS_SECRET_KEY")
  .action(lazily(() => import("./commands/rekey.ts")));

program
  .command("reset-password")
  .description("give a console user a new password, and print it")
  .argument("<email>", "the address that the user signs in with")
  .action(lazily(() => import("./commands/reset-password.ts")));

function describe(error: unknown): string {
  if (error instanceof SetupError || isProblem(error)) return error.message;
  const cause = driverError(error);
  return (cause instanceof Error && cause.stack) || String(cause);
}

process.env.NEXT_TELEMETRY_DISABLED = "1";
exitWithParent();
try {
  await program.parseAsync();
} catch (error) {
  console.error(describe(error));
  process.exitCode = 1;
}
// Next.js leaves timers behind that would keep the process alive.
process.exit();
