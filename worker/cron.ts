import { setTimeout as sleep } from "node:timers/promises";
import { transaction } from "../lib/db/database.ts";
import { cleanUpAfterIngesting } from "../lib/inbound/activity.ts";
import { cleanUpAfterPulling } from "../lib/pull/clean-up.ts";
import { lockRouting } from "../lib/queue/locks.ts";
import { eraseDeletedTenantsBatch } from "../lib/retention/erase-tenant.ts";
import { purgeBatch } from "../lib/retention/purge.ts";
import type { Runtime } from "../lib/runtime.ts";
import { type CronJob, removeDeadJobs } from "./jobs.ts";

export function cronJobs(runtime: Runtime): CronJob[] {
  return [
    {
      name: "maintenance",
      schedule: "* * * * *",
      async run(signal) {
        await removeDeadJobs(runtime.db.sql);
        await cleanUpAfterPulling(runtime);
        await cleanUpAfterIngesting(runtime.db.sql);
        await stopCollectingForLongDisabled(runtime);
        await inBatches(() => eraseDeletedTenantsBatch(runtime), signal);
      },
    },
    { name: "retention", schedule: "17 * * * *", run: (signal) => inBatches(() => purgeBatch(runtime), signal) },
  ];
}

/** Rests as long as it works, which leaves the database to live traffic. */
async function inBatches(batch: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  for (let startedAt = performance.now(); !signal.aborted && (await batch()); startedAt = performance.now()) {
    await sleep(performance.now() - startedAt);
  }
}

async function stopCollectingForLongDisabled({ db, settings }: Runtime): Promise<void> {
  if (settings.stopCollectingAfterDays === 0) return;
  const isLongDisabled = db.sql`
    status = 'disabled' and collecting
    and status_changed_at < webhooks.now() - make_interval(days => ${settings.stopCollectingAfterDays})`;
  const tenants = await db.sql<{ tenantId: string }[]>`
    select distinct tenant_id from webhooks.endpoint where ${isLongDisabled}`;
  for (const { tenantId } of tenants) {
    await transaction(db, async ({ sql }) => {
      await lockRouting(sql, tenantId);
      await sql`update webhooks.endpoint set collecting = false where tenant_id = ${tenantId} and ${isLongDisabled}`;
    });
  }
}
