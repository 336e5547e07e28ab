import type { CeilingMethods } from "../ceiling-sender.ts";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { startProgram } from "../harness/programs.ts";
import { startReceiver } from "../harness/reception.ts";
import { type Measure, until } from "../harness/stage.ts";
import { diskUsage, meterCpu, peakMegabytes } from "../harness/usage.ts";
import { prepareBacklog, type StartSender } from "../senders/sender.ts";
import { deliveriesOf, type Workload } from "../traffic/workload.ts";

/** From the commit of a backlog, with the sender idle, to the last recorded outcome. */
export function drain(startSender: StartSender, workload: Workload): Measure {
  return async (stage) => {
    const deliveries = deliveriesOf(workload);
    const receiver = await startReceiver(stage, workload);
    const sender = await startSender(stage, receiver.address, [workload]);
    const empty = await diskUsage(stage.sql);
    const commit = await prepareBacklog(stage, sender, workload);
    const filled = await diskUsage(stage.sql);

    const cpuUsed = meterCpu({ sender: sender.pid, receiver: receiver.pid, PostgreSQL: stage.postgresPid });
    const start = nowMs();
    await commit();
    // The database is asked only once the receiver has everything, so that asking does not slow the sender.
    await receiver.waitFor(deliveries);
    await until("the last outcomes to be recorded", sender.isSettled);
    const seconds = secondsSince(start);
    const cpu = cpuUsed();
    const drained = await diskUsage(stage.sql);

    const recorded = await sender.countDelivered();
    if (recorded !== deliveries) throw new Error(`${recorded} of ${deliveries} deliveries are recorded as delivered.`);
    // A duplicate could have come after the last delivery.
    await receiver.waitFor(deliveries);

    return {
      "deliveries/s": deliveries / seconds,
      "sender peak MB": peakMegabytes(sender.pid),
      ...cpu,
      "WAL bytes/delivery, after publishing": (drained.walBytes - filled.walBytes) / deliveries,
      "stored bytes/delivery, with its event": (drained.storedBytes - empty.storedBytes) / deliveries,
    };
  };
}

export function ceiling(workload: Workload): Measure {
  return async (stage) => {
    const receiver = await startReceiver(stage, workload);
    const sender = await startProgram<CeilingMethods>(stage, "ceiling-sender", {
      receiver: receiver.address,
      workload,
    });

    const cpuUsed = meterCpu({ sender: sender.pid, receiver: receiver.pid });
    const start = nowMs();
    await sender.ask("sendAll");
    const figures = { "deliveries/s": deliveriesOf(workload) / secondsSince(start), ...cpuUsed() };
    await receiver.waitFor(deliveriesOf(workload));
    return figures;
  };
}
