import type { Cluster } from "../lib/cluster/cluster.ts";
import { migrate } from "../lib/db/migrate.ts";
import { explainConnectionFailure } from "../lib/instance/check.ts";
import { SetupError } from "../lib/problem.ts";
import { readSettings, type Settings } from "../lib/settings.ts";
import { localUrl } from "./http.ts";
import { stopRequested } from "./lifetime.ts";
import { isPrivate, recordAddress, startPrivateInstance } from "./private-instance.ts";
import { forkRole, type Role } from "./roles.ts";

interface Plan {
  dev?: boolean;
  beforeMigrating?(settings: Settings): Promise<void>;
  /** Starts once web and worker are ready. They are stopped after it has heeded the signal, or if it throws. */
  whileRunning(settings: Settings, signal: AbortSignal): Promise<void> | void;
}

/** Migrates, then runs web and worker, and the private database if there is one, until it is asked to stop. */
export async function runEverything(plan: Plan): Promise<void> {
  const cluster = isPrivate ? await startPrivateInstance() : undefined;
  const roles: Role[] = [];
  const started = (role: Role) => {
    roles.push(role);
    return role.ready;
  };
  try {
    const settings = readSettings();
    await plan.beforeMigrating?.(settings);
    await migrate(settings.directDatabaseUrl).catch(explainConnectionFailure);
    if (isPrivate) recordAddress(localUrl(settings));
    // One after the other, so that a fault that would stop both is reported once.
    if ((await started(forkRole("web", plan.dev ? ["--dev"] : []))) && (await started(forkRole("worker")))) {
      await supervise(roles, cluster, async (signal) => plan.whileRunning(settings, signal));
    } else {
      process.exitCode = 1;
    }
  } finally {
    await Promise.all(roles.map((role) => role.stop()));
    await cluster?.stop();
  }
}

/** Half a Hookwell would look healthy and deliver nothing, so the end of any part is the end of all. */
async function supervise(roles: Role[], cluster: Cluster | undefined, task: (signal: AbortSignal) => Promise<void>) {
  const endings = [stopRequested().then(() => undefined), ...roles.map((role) => role.exited)];
  if (cluster) endings.push(cluster.exited.then(() => "The private database ended unexpectedly."));
  const ending = Promise.race(endings);
  const ended = new AbortController();
  void ending.then(() => ended.abort());
  await task(ended.signal);
  const failure = await ending;
  if (failure) throw new SetupError(failure);
  console.log("Stopping once the requests in progress have finished.");
}
