import { setTimeout as sleep } from "node:timers/promises";
import type { Evidence } from "./checker/evidence.ts";
import { openDoors } from "./doors.ts";
import { faults, type Scene } from "./faults.ts";
import { Publishers } from "./publishers.ts";
import { Random } from "./random.ts";
import { startReceivers } from "./receivers.ts";
import { countWaiting, readRows, readTotals } from "./records.ts";
import { expireAndPurge, isPurged, prepareRetention } from "./retention.ts";
import type { Stack } from "./stack/stack.ts";
import { until } from "./stack/until.ts";

export interface Plan {
  seed: number;
  /** To be acknowledged. Publishing goes on past this until the last fault is over. */
  events: number;
  faults: number;
  /** Events a second, at most. */
  rate: number;
  /** On a slow machine, the faults are fitted into this time, and publishing ends short of `events`. */
  minutes: number;
}

const faultsAtOnce = 3;

/** Publishing waits for delivery past this backlog, so that faults keep meeting fresh events. */
const maxBacklog = 20_000;

/** Publishes through the faults of the plan, waits until all is at rest, and gathers the evidence. */
export async function runChaos(stack: Stack, plan: Plan, say: (line: string) => void): Promise<Evidence> {
  await prepareRetention(stack.sql);
  const doors = await openDoors(stack);
  const { arrivals, endpoints } = await startReceivers(stack, plan.seed);
  const replays: Scene["replays"] = [];
  const publishers = new Publishers(doors, plan, () => arrivals.length + maxBacklog);
  const startedAt = Date.now();
  const progress = () =>
    Math.max(publishers.acknowledged / plan.events, (Date.now() - startedAt) / 60_000 / plan.minutes);

  // Each loop takes the next fault from the one iterator.
  const upcoming = scheduleOf(plan).entries();
  async function injectFaults(): Promise<void> {
    for (const [index, name] of upcoming) {
      await until("publishing to go on", () => progress() >= (index + 1) / (plan.faults + 1));
      say(`${index + 1}. ${name} (${publishers.acknowledged} acknowledged, ${arrivals.length} requests)`);
      await faults[name]?.({ stack, endpoints, replays, random: new Random(plan.seed, "fault", index) });
    }
  }
  try {
    await Promise.all(Array.from({ length: faultsAtOnce }, injectFaults));
    await until("the last events", () => progress() >= 1);
  } finally {
    await publishers.stop();
  }

  say("Waiting for the backlog to drain");
  await comeToRest(stack);
  const totals = await until("the dashboard", () => readTotals(stack, endpoints));
  return {
    endpoints,
    replays,
    publications: publishers.publications,
    arrivals,
    totals,
    ...(await readRows(stack.sql)),
  };
}

/** Shuffled rounds of every kind of fault, so that a short run misses none. */
function scheduleOf(plan: Plan): string[] {
  const random = new Random(plan.seed, "schedule");
  const schedule: string[] = [];
  while (schedule.length < plan.faults) schedule.push(...random.shuffle(Object.keys(faults)));
  return schedule.slice(0, plan.faults);
}

/** A backlog may take any time to drain, as long as it keeps shrinking. */
async function comeToRest(stack: Stack): Promise<void> {
  const { sql, roles } = stack;
  for (let fewest = Number.POSITIVE_INFINITY; fewest > 0; await sleep(500)) {
    await until(`a backlog of ${fewest} to shrink`, async () => {
      await resumeUnhealthy(stack);
      const before = fewest;
      fewest = Math.min(fewest, await countWaiting(sql));
      return fewest < before;
    });
  }
  await until("retention to finish", () => expireAndPurge(sql).then(() => isPurged(sql)));
  for (const role of roles)
    await until(`${role.name} to be healthy`, () => role.crashes.length > 0 || role.isHealthy());
}

/** Once only the events that it always refuses are left, an endpoint looks down, and would hold them for days. */
async function resumeUnhealthy({ api }: Stack): Promise<void> {
  const [flaky] = (await api("GET", "/tenants/flaky/endpoints")).data;
  if (flaky.health !== "healthy") await api("POST", `/tenants/flaky/endpoints/${flaky.id}/resume`);
}
