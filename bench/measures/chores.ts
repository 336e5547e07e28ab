import { bulkDeliveries } from "../../lib/bulk/start.ts";
import { onlyRow } from "../../lib/db/database.ts";
import { jobsSchema } from "../../lib/db/schema-version.ts";
import { startReceiver } from "../harness/reception.ts";
import type { Measure, Stage } from "../harness/stage.ts";
import { admin, hookwellWith, openRuntime } from "../senders/hookwell.ts";
import { unusedOrigin } from "../traffic/history.ts";
import type { Workload } from "../traffic/workload.ts";
import { liveDelays } from "./latency.ts";

/** Work that a worker does on the whole of a history. */
interface Chore {
  variables?: Record<string, string>;
  prepare(stage: Stage, receiverOrigin: string): Promise<{ begin(): Promise<unknown>; countDone(): Promise<number> }>;
}

export const purge: Chore = {
  variables: { WEBHOOKS_RETENTION_DAYS: "1" },
  async prepare({ sql }) {
    const countExpired = async () =>
      onlyRow(
        await sql<{ count: number }[]>`
          select count(*)::int from webhooks.delivery where finished_at < now() - interval '1 day'`,
      ).count;
    const expired = await countExpired();
    return {
      begin: () => sql`select from ${sql(jobsSchema)}.add_job('retention', job_key => 'retention')`,
      countDone: async () => expired - (await countExpired()),
    };
  },
};

export const bulkReplay: Chore = {
  async prepare(stage, receiverOrigin) {
    const { sql } = stage;
    await sql`
      update webhooks.endpoint set url = replace(url, ${`${unusedOrigin}/`}, ${`${receiverOrigin}/`}), version = version + 1
      where url ^@ ${`${unusedOrigin}/`}`;
    const runtime = openRuntime(stage);
    const filter = { until: new Date().toISOString() };
    return {
      begin: () => bulkDeliveries.call(runtime, admin, { action: "replay", filter }),
      countDone: async () =>
        onlyRow(await sql<{ changed: number }[]>`select changed from webhooks.bulk_operation`).changed,
    };
  },
};

/** Live traffic while the chore runs. The run ends with the traffic, however far the chore has got. */
export function latencyDuring(chore: Chore, workload: Workload): Measure {
  return async (stage) => {
    const receiver = await startReceiver(stage, workload);
    const sender = await hookwellWith(chore)(stage, receiver.address, [workload]);
    const { begin, countDone } = await chore.prepare(stage, receiver.address.origin);
    const figures = await liveDelays(stage, { receiver, sender, workload }, begin);
    return { ...figures, "old deliveries dealt with meanwhile": await countDone() };
  };
}
