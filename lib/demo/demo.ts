import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "../db/database.ts";
import { jobsSchema } from "../db/schema-version.ts";
import type { Runtime } from "../runtime.ts";
import { MovedClock } from "./clock.ts";
import { startReceivers } from "./receivers.ts";
import { createSamples } from "./tenants.ts";
import { playHistory, publishFor } from "./traffic.ts";

interface DemoOptions {
  historySeconds?: number;
  onLive(): void;
  signal: AbortSignal;
}

/** Fills an empty install whose worker is running, then keeps publishing until the signal aborts. */
export async function runDemo(runtime: Runtime, { historySeconds = 86_400, onLive, signal }: DemoOptions) {
  const clock = new MovedClock(runtime.db.sql);
  const receivers = await startReceivers(clock);
  try {
    await clock.setOffset(-historySeconds);
    await createSamples(runtime, receivers.url);
    await playHistory(runtime, clock, signal);
    onLive();
    for (;;) {
      await publishFor(runtime, clock, 1);
      await sleep(1000, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    receivers.close();
  }
}

/** The last run's receivers are gone, and its history would overlap the new one. */
export async function eraseLastDemo(sql: Sql): Promise<void> {
  await sql.unsafe(`drop schema if exists webhooks, ${jobsSchema} cascade`);
}
