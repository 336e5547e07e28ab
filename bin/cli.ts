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

/** A command that calls the REST API, with the key in WEBHOOKS_API_KEY. */
function apiCommand(name: string) {
  return program
    .command(name)
    .option("--url <url>", "where Hookwell is served; by default WEBHOOKS_API_URL, or this machine")
    .option("--tenant <id>", "the tenant to act on", "default");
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
  .command("demo")
  .description("start with sample tenants, a day of history and live traffic, in a database of its own")
  .action(lazily(() => import("./commands/demo.ts")));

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

apiCommand("try")
  .description("send one event through a running Hookwell, to a local receiver that verifies it or to WEBHOOK_URL")
  .option("--allow <entries...>", "internal addresses that WEBHOOK_URL may have, such as 127.0.0.1")
  .action(lazily(() => import("./commands/try.ts")));

apiCommand("send")
  .description("publish an event, or one for each line of JSON Lines")
  .argument("<type>", "the event's type, such as order.created")
  .argument("[data]", "JSON, @file, or - for standard input; by default piped input, or else the catalogue's example")
  .option("--example", "send the catalogue's example")
  .option("--idempotency-key <key>", "makes it safe to run again; further events get <key>:2, <key>:3 and so on")
  .option("--ordering-key <key>", "the ordering key of every event")
  .option("--endpoint <id>", "send to this endpoint alone")
  .action(lazily(() => import("./commands/send.ts")));

apiCommand("listen")
  .description("forward signed events to a local server, with no tunnel")
  .option("--forward-to <url>", "a URL or a port; without it, events are printed")
  .option("--events <types...>", "exact names, order.* or *", ["*"])
  .option("--secret <secret>", "sign with this whsec_ secret instead of a new one (needs an admin key)")
  .action(lazily(() => import("./commands/listen.ts")));

program
  .command("doctor")
  .description("check the settings, database, key, workers, triggers and backlog, and say how to mend each")
  .action(lazily(() => import("./commands/doctor.ts")));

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
