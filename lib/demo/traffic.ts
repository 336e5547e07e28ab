import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "../db/database.ts";
import { publishEvents } from "../events/publish.ts";
import type { Runtime } from "../runtime.ts";
import type { MovedClock } from "./clock.ts";
import { sampleEvent } from "./events.ts";
import { demoPrincipal, sampleTenants } from "./tenants.ts";

const minute = 60;
const hour = 3600;

/** The clock also stops just past the first two retries, which would otherwise seem to have waited a whole step. */
const retryStopsSeconds = [7, 80];

/** Publishes what the tenants would in this many seconds at the clock's time of day. */
export async function publishFor(runtime: Runtime, clock: MovedClock, seconds: number): Promise<void> {
  const busyness = 1 + 0.55 * Math.sin((2 * Math.PI * (clock.now() / 1000 - 8 * hour)) / (24 * hour));
  for (const { id: tenantId, eventsPerMinute } of sampleTenants) {
    const expected = eventsPerMinute * (seconds / minute) * busyness * (0.85 + 0.3 * Math.random());
    const events = Array.from({ length: Math.floor(expected + Math.random()) }, sampleEvent);
    if (events.length > 0) await publishEvents.call(runtime, demoPrincipal, { tenantId, events });
  }
}

/**
 * Brings a clock that was set back up to the present, while a worker delivers what is published on the way. The steps
 * are those of the dashboard's charts: hours, then minutes for the last hour.
 */
export async function playHistory(runtime: Runtime, clock: MovedClock, signal: AbortSignal): Promise<void> {
  for (let offset = clock.offsetSeconds; offset < 0; ) {
    const toNextHour = hour - (Math.round(Date.now() / 1000 + offset) % hour);
    const step = offset < -hour ? Math.min(toNextHour, -hour - offset) : Math.min(minute, -offset);
    const publishAt = offset + step / 2;
    offset += step;

    await clock.setOffset(publishAt);
    await publishFor(runtime, clock, step);
    await untilIdle(runtime.db.sql, signal);
    for (const wait of retryStopsSeconds.filter((seconds) => publishAt + seconds < offset)) {
      await clock.setOffset(publishAt + wait);
      await untilIdle(runtime.db.sql, signal);
    }
  }
  await clock.setOffset(0);
}

async function untilIdle(sql: Sql, signal: AbortSignal): Promise<void> {
  const findWork = () => sql`
    select where exists (select from webhooks.outbox)
      or exists (select from webhooks.lane where worker_id is not null or due_at <= webhooks.now())`;
  while ((await findWork()).length > 0) await sleep(10, undefined, { signal });
}
