import { onlyRow } from "../../lib/db/database.ts";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { startReceiver } from "../harness/reception.ts";
import { type Measure, type Stage, until } from "../harness/stage.ts";
import { addWorker, hookwellWith } from "../senders/hookwell.ts";
import { prepareBacklog } from "../senders/sender.ts";
import { deliveriesOf, type Workload } from "../traffic/workload.ts";

export const slotsPerWorker = 100;

const variables = { WEBHOOKS_WORKER_CONCURRENCY: String(slotsPerWorker) };

async function beginDraining(stage: Stage, workers: number, workload: Workload) {
  const receiver = await startReceiver(stage, workload);
  const sender = await hookwellWith({ variables })(stage, receiver.address, [workload]);
  for (let running = 1; running < workers; running++) await addWorker(stage, variables);
  const commit = await prepareBacklog(stage, sender, workload);
  const start = nowMs();
  await commit();
  return { receiver, sender, start };
}

/** A backlog of the workload's events for each worker, so that every run lasts about as long. */
export function scaledOut(workers: number, perWorker: Workload): Measure {
  const workload = { ...perWorker, events: perWorker.events * workers };
  return async (stage) => {
    const { receiver, sender, start } = await beginDraining(stage, workers, workload);
    await receiver.waitFor(deliveriesOf(workload));
    await until("the last outcomes to be recorded", sender.isSettled);
    return { "deliveries/s": deliveriesOf(workload) / secondsSince(start) };
  };
}

/** Until a second worker holds a third of the leased lanes. The figures are blank if the backlog runs out first. */
export function joining(workload: Workload): Measure {
  return async (stage) => {
    const { sender } = await beginDraining(stage, 1, workload);
    const holds = async (share: number) =>
      onlyRow(
        await stage.sql<{ holds: boolean }[]>`
          select avg((worker_id = (select id from webhooks.worker order by started_at desc limit 1))::int) >= ${share}::float8
            is true as holds
          from webhooks.lane where worker_id is not null`,
      ).holds;
    const hasShare = async (share: number) => {
      await until("a worker to take lanes", async () => (await holds(share)) || sender.isSettled(), { everyMs: 50 });
      return !(await sender.isSettled());
    };
    await hasShare(1);

    const launchedAt = nowMs();
    await addWorker(stage, variables);
    const joinedAt = nowMs();
    const tookShare = await hasShare(1 / 3);
    return {
      "s from joining to a share": tookShare ? secondsSince(joinedAt) : Number.NaN,
      "s from its launch": tookShare ? secondsSince(launchedAt) : Number.NaN,
    };
  };
}
