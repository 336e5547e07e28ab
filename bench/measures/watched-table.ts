import { nowMs, secondsSince } from "../harness/clock.ts";
import { concurrently } from "../harness/concurrently.ts";
import type { Measure } from "../harness/stage.ts";
import { meterCpu } from "../harness/usage.ts";
import { installHookwell } from "../senders/hookwell.ts";
import { tenantOf, type Workload } from "../traffic/workload.ts";

const writers = 32;

/** Transactions that each insert one row of five columns, with no worker running. */
export function tableWrites(table: "watched" | "unwatched", workload: Workload): Measure {
  return async (stage) => {
    const { sql } = stage;
    await installHookwell(stage);
    await sql`
      create table purchase (
        id bigint primary key, tenant text not null, status text not null, total numeric(12, 2) not null,
        placed_at timestamptz not null default now())`;
    if (table === "watched") {
      await sql`select webhooks.watch_table('purchase', '{id,tenant,status,total,placed_at}', tenant_column => 'tenant')`;
    }
    const tenants = Array.from({ length: workload.events }, (_, index) => tenantOf(workload, index));

    const cpuUsed = meterCpu({ PostgreSQL: stage.postgresPid });
    const start = nowMs();
    await concurrently(tenants, writers, (tenant, index) =>
      sql.begin((tx) => tx`insert into purchase values (${index}::bigint, ${tenant}::text, 'new', 19.90)`),
    );
    const figures = { "commits/s": tenants.length / secondsSince(start), ...cpuUsed() };

    const { length: captured } = await sql`select from webhooks.event where source_id is not null`;
    if (table === "watched" && captured !== tenants.length) {
      throw new Error(`${tenants.length} rows made ${captured} events.`);
    }
    return figures;
  };
}
