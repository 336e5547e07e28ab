import { randomBytes } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { MovedClock } from "../demo/clock.ts";
import { createRuntime } from "../runtime.ts";
import { readSettings } from "../settings.ts";
import { createTestDatabase } from "./database.ts";

export const instanceAdmin = { role: "admin", tenantId: null, actor: "test" };

/** Retries `check` until it stops throwing. */
export function eventually(check) {
  return vi.waitFor(check, { timeout: 45_000, interval: 20 });
}

/** A migrated database of the test's own and a runtime on it. Both go when the test ends. */
export async function createTestInstance(variables = {}, { migrated = true } = {}) {
  const database = await createTestDatabase({ migrated });
  const env = {
    DATABASE_URL: database.url,
    WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
    WEBHOOKS_ADMIN_API_KEY: randomBytes(24).toString("hex"),
    WEBHOOKS_LOG_LEVEL: "error",
    ...variables,
  };
  const runtime = createRuntime(readSettings(env));
  onTestFinished(async () => {
    await runtime.close();
    await database.drop();
  });
  const clock = new MovedClock(runtime.db.sql);

  return {
    env,
    runtime,
    db: runtime.db,
    sql: runtime.db.sql,
    call: (operation, input = {}, principal = instanceAdmin) => operation.call(runtime, principal, input),

    /** Runs the real engine in this process until the test ends. */
    async startWorker(overrides) {
      const { startWorker } = await import("../../worker/worker.ts");
      const worker = await startWorker(runtime, { shutdownGraceMs: 100, ...overrides });
      onTestFinished(() => worker.stop());
      return worker;
    },

    /** Moves the database's clock forward. Leases and signatures keep to real time. */
    advanceClock: (seconds) => clock.setOffset(clock.offsetSeconds + seconds),
  };
}

/** An instance whose worker is running. */
export async function startHookwell(variables) {
  const hookwell = await createTestInstance(variables);
  await hookwell.startWorker();
  return hookwell;
}
