import type { Cluster } from "../../lib/cluster/cluster.ts";
import { migrate } from "../../lib/db/migrate.ts";
import { explainConnectionFailure } from "../../lib/instance/check.ts";
import { SetupError } from "../../lib/problem.ts";
import { readSettings, type Settings } from "../../lib/settings.ts";
import { variable } from "../environment.ts";
import { localUrl } from "../http.ts";
import { isCheckoutScript, stopRequested } from "../lifetime.ts";
import { isPrivate, keysFile, recordAddress, startPrivateInstance } from "../private-instance.ts";
import { forkRole, type Role } from "../roles.ts";

export async function run({ dev = false }: { dev?: boolean }): Promise<void> {
  const cluster = isPrivate ? await startPrivateInstance() : undefined;
  const roles: Role[] = [];
  const started = (role: Role) => {
    roles.push(role);
    return role.ready;
  };
  try {
    const settings = readSettings();
    await migrate(settings.directDatabaseUrl).catch(explainConnectionFailure);
    if (isPrivate) recordAddress(localUrl(settings));
    // One after the other, so that a fault that would stop both is reported once.
    if ((await started(forkRole("web", dev ? ["--dev"] : []))) && (await started(forkRole("worker")))) {
      await supervise(roles, cluster, settings);
    } else {
      process.exitCode = 1;
    }
  } finally {
    await Promise.all(roles.map((role) => role.stop()));
    await cluster?.stop();
  }
}

/** Half a Hookwell would look healthy and deliver nothing, so the end of any part is the end of all. */
async function supervise(roles: Role[], cluster: Cluster | undefined, settings: Settings): Promise<void> {
  const endings = [stopRequested().then(() => undefined), ...roles.map((role) => role.exited)];
  if (cluster) endings.push(cluster.exited.then(() => "The private database ended unexpectedly."));
  console.log(welcome(settings));
  const failure = await Promise.race(endings);
  if (failure) throw new SetupError(failure);
  console.log("Stopping once the requests in progress have finished.");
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
