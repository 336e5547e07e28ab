import type { Settings } from "../../lib/settings.ts";
import { variable } from "../environment.ts";
import { isCheckoutScript } from "../lifetime.ts";
import { isPrivate, keysFile } from "../private-instance.ts";
import { runEverything } from "../supervise.ts";

export function run({ dev }: { dev?: boolean }): Promise<void> {
  return runEverything({ dev, whileRunning: (settings) => console.log(welcome(settings)) });
}

function welcome({ publicUrl, adminEmail, adminApiKey }: Settings): string {
  const rows = [
    `Console  ${publicUrl}`,
    `API      ${publicUrl}/api/v1`,
    isPrivate && `Keys     ${keysFile} (the API key, and the password of ${adminEmail})`,
    adminApiKey && `Try it   ${tryCommand()}`,
  ];
  const table = rows.filter(Boolean).map((row) => `  ${row}\n`);
  return `\nHookwell is running. Ctrl-C stops it.\n\n${table.join("")}`;
}

/** It will be typed into another terminal, which does not have this one's variables. */
function tryCommand(): string {
  const command = isCheckoutScript() ? "npm run try" : "npx hookwell try";
  if (!isPrivate) return `${command} (with the same settings)`;
  const dataDir = variable("WEBHOOKS_DATA_DIR");
  return dataDir ? `WEBHOOKS_DATA_DIR='${dataDir.replaceAll("'", "'\\''")}' ${command}` : command;
}
