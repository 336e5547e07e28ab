import { nowMs } from "../harness/clock.ts";
import { concurrently } from "../harness/concurrently.ts";
import { startReceiver } from "../harness/reception.ts";
import type { Measure, Stage } from "../harness/stage.ts";
import { delayFigures, steadily } from "../harness/steadily.ts";
import { publishersAtOnce, type StartService } from "../services/service.ts";
import { eventAt } from "../traffic/events.ts";
import type { Workload } from "../traffic/workload.ts";

const steadyEventsPerSecond = 200;

/** A peer is already running and Hookwell is not, so each first gets this many events that are not measured. */
const warmUpEvents = 5000;

async function warmedUp(stage: Stage, startService: StartService, workload: Workload) {
  const receiver = await startReceiver(stage, workload);
  const service = await startService(stage, receiver.address, workload);
  const events = (length: number) => Array.from({ length }, (_, index) => eventAt(workload, index));
  await concurrently(events(warmUpEvents), publishersAtOnce, service.publish);
  await receiver.waitFor(warmUpEvents);

  async function arrivals() {
    await receiver.waitFor(warmUpEvents + workload.events);
    return receiver.arrivals();
  }
  return { service, events: events(workload.events), arrivals };
}

/** One event an HTTP request, from the first publish to the last receipt. */
export function sustainedRate(startService: StartService, workload: Workload): Measure {
  return async (stage) => {
    const { service, events, arrivals } = await warmedUp(stage, startService, workload);
    const start = nowMs();
    await concurrently(events, publishersAtOnce, service.publish);
    const publishedAt = nowMs();
    const receivedAt = [...(await arrivals()).values()].reduce((last, at) => Math.max(last, at));
    const rateUntil = (end: number) => (1000 * events.length) / (end - start);
    return { "events/s": rateUntil(receivedAt), "events/s accepted": rateUntil(publishedAt) };
  };
}

/** From the start of each event's request to its arrival at the receiver. */
export function requestToReceipt(startService: StartService, workload: Workload): Measure {
  return async (stage) => {
    const { service, events, arrivals } = await warmedUp(stage, startService, workload);
    const starts = new Map<string, number>();
    await steadily(events.length, steadyEventsPerSecond, async (index) => {
      const startedAt = nowMs();
      starts.set(await service.publish(eventAt(workload, index)), startedAt);
    });
    return delayFigures(starts, await arrivals());
  };
}
