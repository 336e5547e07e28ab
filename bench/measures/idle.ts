import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "../harness/clock.ts";
import { startReceiver } from "../harness/reception.ts";
import type { Measure } from "../harness/stage.ts";
import { cpuSeconds, peakMegabytes } from "../harness/usage.ts";
import type { StartSender } from "../senders/sender.ts";
import { eventAt } from "../traffic/events.ts";
import type { Workload } from "../traffic/workload.ts";

const settlingSeconds = 5;
const idleSeconds = 20;

/** What a sender with nothing to do costs, its share of PostgreSQL included, and how soon it wakes. */
export function idle(startSender: StartSender, workload: Workload): Measure {
  return async (stage) => {
    const receiver = await startReceiver(stage, workload);
    const sender = await startSender(stage, receiver.address, [workload]);
    const cpuSoFar = () => cpuSeconds(sender.pid) + cpuSeconds(stage.postgresPid);
    await sleep(settlingSeconds * 1000);

    const cpuBefore = cpuSoFar();
    await sleep(idleSeconds * 1000);
    const cpu = cpuSoFar() - cpuBefore;

    await sender.publish(stage.sql, [eventAt(workload, 0)]);
    const committedAt = nowMs();
    await receiver.waitFor(1);
    const [arrivedAt = Number.NaN] = (await receiver.arrivals()).values();
    return {
      "% of a core": (100 * cpu) / idleSeconds,
      "first event ms": arrivedAt - committedAt,
      "sender peak MB": peakMegabytes(sender.pid),
    };
  };
}
