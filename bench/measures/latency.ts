import { setTimeout as sleep } from "node:timers/promises";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { type Receiver, startReceiver } from "../harness/reception.ts";
import { type Figures, type Measure, type Stage, until } from "../harness/stage.ts";
import { delayFigures, steadily } from "../harness/steadily.ts";
import { meterCpu, peakMegabytes } from "../harness/usage.ts";
import { prepareBacklog, type Sender, type StartSender } from "../senders/sender.ts";
import { eventAt } from "../traffic/events.ts";
import type { Workload } from "../traffic/workload.ts";

/** Another tenant's backlog. It is routed before the measurement begins, or else committed as it begins. */
export interface Neighbour {
  workload: Workload;
  arrives: "before" | "during";
}

const eventsPerSecond = 1000;

/** The first events open connections and warm the compiler, and are not measured. */
const warmUpShare = 0.1;

/** From the return of each event's own commit to its arrival at the receiver, at a steady rate. */
export function latency(startSender: StartSender, workload: Workload, neighbour?: Neighbour): Measure {
  return async (stage) => {
    const receiver = await startReceiver(stage, workload);
    const sender = await startSender(stage, receiver.address, neighbour ? [workload, neighbour.workload] : [workload]);
    const commitNeighbour = neighbour && (await prepareBacklog(stage, sender, neighbour.workload));
    if (neighbour?.arrives === "before") {
      await commitNeighbour?.();
      const isRouted = async () => (await stage.sql`select from webhooks.outbox limit 1`).length === 0;
      await until("the neighbour's events to be routed", isRouted, { everyMs: 500, seconds: 900 });
    }

    return liveDelays(
      stage,
      { receiver, sender, workload },
      neighbour?.arrives === "during" ? commitNeighbour : undefined,
    );
  };
}

/** Calls `disturb` as the measured events begin. */
export async function liveDelays(
  stage: Stage,
  { receiver, sender, workload }: { receiver: Receiver; sender: Sender; workload: Workload },
  disturb?: () => Promise<unknown>,
): Promise<Figures> {
  const warmUp = Math.floor(workload.events * warmUpShare);
  await publishSteadily(stage, sender, { ...workload, events: warmUp });
  await receiver.waitFor(warmUp);

  const cpuUsed = meterCpu({ sender: sender.pid, PostgreSQL: stage.postgresPid });
  await disturb?.();
  const start = nowMs();
  const count = workload.events - warmUp;
  const [commits, halfWayMegabytes] = await Promise.all([
    publishSteadily(stage, sender, { ...workload, events: count }),
    sleep((count / 2 / eventsPerSecond) * 1000).then(() => peakMegabytes(sender.pid)),
  ]);
  const seconds = secondsSince(start);
  await receiver.waitFor(workload.events);
  const cpu = cpuUsed();

  return {
    ...delayFigures(commits, await receiver.arrivals()),
    "events/s published": commits.size / seconds,
    "sender peak MB, half way": halfWayMegabytes,
    "sender peak MB": peakMegabytes(sender.pid),
    ...cpu,
  };
}

/** Returns when each event committed, by its id. */
async function publishSteadily(stage: Stage, sender: Sender, workload: Workload): Promise<Map<string, number>> {
  const commits = new Map<string, number>();
  await steadily(workload.events, eventsPerSecond, async (index) => {
    for (const id of await sender.publish(stage.sql, [eventAt(workload, index)])) commits.set(id, nowMs());
  });
  return commits;
}
