import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { eraseLastDemo, runDemo } from "../../lib/demo/demo.ts";
import { createRuntime, type Runtime } from "../../lib/runtime.ts";
import type { Settings } from "../../lib/settings.ts";
import { variable } from "../environment.ts";

const ignoredVariable = /^(DATABASE_URL|WEBHOOKS_(?!PUBLIC_URL$|LOG_LEVEL$|PORTAL_))/;

export async function run(): Promise<void> {
  const dataDir = isolate();
  // Loaded only now, since it decides as it loads which database is meant.
  const { runEverything } = await import("../supervise.ts");
  await runEverything({
    beforeMigrating: (settings) => using(settings, ({ db }) => eraseLastDemo(db.sql)),
    whileRunning(settings, signal) {
      console.log("Sending a day of webhooks on a moved clock...");
      const onLive = () => console.log(welcome(settings, dataDir));
      return using(settings, (runtime) => runDemo(runtime, { onLive, signal }));
    },
  });
}

/** The demo erases its data and prints its password, so it must share nothing with a real install. */
function isolate(): string {
  const dataDir = resolve(variable("WEBHOOKS_DATA_DIR") ?? ".hookwell", "demo");
  for (const name of Object.keys(process.env)) if (ignoredVariable.test(name)) delete process.env[name];
  // The failures that the demo provokes belong in the console, not in the terminal.
  Object.assign(process.env, {
    WEBHOOKS_DATA_DIR: dataDir,
    WEBHOOKS_LOG_LEVEL: variable("WEBHOOKS_LOG_LEVEL") ?? "error",
  });
  // Web and worker would read `.env` again from the working directory.
  mkdirSync(dataDir, { recursive: true });
  process.chdir(dataDir);
  return dataDir;
}

async function using(settings: Settings, body: (runtime: Runtime) => Promise<void>): Promise<void> {
  const runtime = createRuntime(settings);
  await body(runtime).finally(runtime.close);
}

function welcome({ publicUrl, adminEmail, adminPassword }: Settings, dataDir: string): string {
  return `
The demo is running, with live traffic. Ctrl-C stops it, and the next start begins afresh.

  Console   ${publicUrl}
  Email     ${adminEmail}
  Password  ${adminPassword}
  API key   in ${resolve(dataDir, "keys.env")}
`;
}
