import type { Sql } from "../../lib/db/database.ts";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { concurrently } from "../harness/concurrently.ts";
import { startReceiver } from "../harness/reception.ts";
import { type Measure, until } from "../harness/stage.ts";
import { meterCpu, peakMegabytes } from "../harness/usage.ts";
import { installHookwell, startHookwell } from "../senders/hookwell.ts";
import { deliveriesOf, tenantOf, type Workload } from "../traffic/workload.ts";

const writers = 32;

/** Transactions that each insert one row of five columns, with no worker running. */
export function tableWrites(table: "watched" | "unwatched", workload: Workload): Measure {
  return async (stage) => {
    const { sql } = stage;
    await installHookwell(stage);
    await createPurchases(sql);
    if (table === "watched") await watchPurchases(sql);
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

/** One statement that inserts a row for each of the workload's events, to the last recorded outcome. */
export function bulkStatement(workload: Workload): Measure {
  return async (stage) => {
    const { sql } = stage;
    const receiver = await startReceiver(stage, workload);
    const sender = await startHookwell(stage, receiver.address, [{ ...workload, subscribesTo: "*" }]);
    await createPurchases(sql);
    await watchPurchases(sql);
    const tenants = Array.from({ length: workload.events }, (_, index) => tenantOf(workload, index));
    const idleMegabytes = peakMegabytes(sender.pid);

    const start = nowMs();
    await sql`
      insert into purchase select id, tenant, 'new', 19.90 from unnest(${tenants}::text[]) with ordinality as given (tenant, id)`;
    const statementSeconds = secondsSince(start);
    await receiver.waitFor(deliveriesOf(workload));
    await until("the last outcomes to be recorded", sender.isSettled);
    return {
      "worker peak MB": peakMegabytes(sender.pid),
      "worker MB before": idleMegabytes,
      "statement s": statementSeconds,
      "s to the last outcome": secondsSince(start),
    };
  };
}

function createPurchases(sql: Sql) {
  return sql`
    create table purchase (
      id bigint primary key, tenant text not null, status text not null, total numeric(12, 2) not null,
      placed_at timestamptz not null default now())`;
}

function watchPurchases(sql: Sql) {
  return sql`
    select webhooks.watch_table(
      'purchase', '{id,tenant,status,total,placed_at}', tenant_column => 'tenant', published => true)`;
}
