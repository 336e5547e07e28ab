import { setTimeout as sleep } from "node:timers/promises";
import { nowMs, secondsSince } from "./clock.ts";
import type { Figures } from "./stage.ts";
import { percentile } from "./statistics.ts";

/** Starts `count` tasks on a fixed timetable, however slow the earlier ones are. */
export async function steadily(count: number, perSecond: number, task: (index: number) => Promise<unknown>) {
  const started: Promise<unknown>[] = [];
  const start = nowMs();
  for (let index = 0; index < count; index++) {
    while (secondsSince(start) < index / perSecond) await sleep(1);
    const running = task(index);
    // A failure is thrown below, and must not count as unhandled until then.
    running.catch(() => {});
    started.push(running);
  }
  await Promise.all(started);
}

/** Both maps give times by the event's id. */
export function delayFigures(starts: Map<string, number>, arrivals: Map<string, number>): Figures {
  const delays = [...starts].map(([id, startedAt]) => (arrivals.get(id) ?? Number.NaN) - startedAt);
  return { "p99 ms": percentile(delays, 99), "p50 ms": percentile(delays, 50), "slowest ms": percentile(delays, 100) };
}
