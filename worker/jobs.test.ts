import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTestInstance, eventually } from "../lib/testing/instance.ts";
import { Duty } from "./duty.ts";
import { Jobs } from "./jobs.ts";

test("a cron job that outlasts its period runs once, and leaves the duties their slots", async () => {
  const { sql, env, runtime } = await createTestInstance();
  const { log } = runtime;
  const slow = { name: "slow", schedule: "0 0 1 1 *", run: vi.fn((signal) => once(signal, "abort")) };
  const step = vi.fn(async () => false);
  const duty = new Duty({ name: "deliver", log, step });
  const jobs = new Jobs({ databaseUrl: env.DATABASE_URL, sql, log, duties: [duty], cronJobs: [slow] });
  onTestFinished(() => jobs.stop());

  for (let period = 0; period < 2; period++) {
    await sql`select from webhooks_jobs.add_job('slow', job_key => 'slow')`;
    await eventually(async () => expect(await sql`select from webhooks_jobs.jobs where locked_at is null`).toEqual([]));
  }
  jobs.request(duty);
  await eventually(() => expect(step).toHaveBeenCalled());
  expect(slow.run).toHaveBeenCalledOnce();
});
