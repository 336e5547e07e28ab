import type { TransactionSql } from "postgres";
import { createWebhooks } from "../../lib/index.ts";
import { nowMs, secondsSince } from "../harness/clock.ts";
import { concurrently } from "../harness/concurrently.ts";
import type { Measure, Stage } from "../harness/stage.ts";
import { meterCpu } from "../harness/usage.ts";
import { installHookwell } from "../senders/hookwell.ts";
import { orderAt } from "../traffic/events.ts";
import { eventType, tenantOf, type Workload } from "../traffic/workload.ts";

const writers = 32;

type Publisher = (stage: Stage) => (tx: TransactionSql, tenant: string, order: object) => Promise<unknown>;

export const withEmit: Publisher = () => (tx, tenant, order) =>
  tx`select webhooks.emit(${eventType}::text, ${JSON.stringify(order)}::text, ${tenant}::text)`;

export const withFire: Publisher = (stage) => {
  const webhooks = createWebhooks({ databaseUrl: stage.databaseUrl });
  stage.defer(() => webhooks.close());
  return (tx, tenant, order) => webhooks.fire(eventType, order, { tenant, tx });
};

/** The same two rows in one statement, with nothing checked. */
export const byHand: Publisher = () => (tx, tenant, order) =>
  tx`
  with created as (
    insert into webhooks.event (id, tenant_id, type, data)
    values (webhooks.new_id(clock_timestamp()), ${tenant}::text, ${eventType}::text, ${JSON.stringify(order)}::text)
    returning id, tenant_id
  )
  insert into webhooks.outbox (event_id, tenant_id) select id, tenant_id from created`;

/** Transactions of one business insert and one event, with no worker running. */
export function transactions(publisher: Publisher, workload: Workload): Measure {
  return async (stage) => {
    const { sql } = stage;
    await installHookwell(stage);
    await sql`create table purchase (id bigint primary key, tenant text not null, placed_at timestamptz default now())`;
    const publish = publisher(stage);
    const orders = Array.from({ length: workload.events }, (_, index) => orderAt(index, workload.eventBytes));

    const cpuUsed = meterCpu({ PostgreSQL: stage.postgresPid });
    const start = nowMs();
    await concurrently(orders, writers, (order, index) =>
      sql.begin(async (tx) => {
        const tenant = tenantOf(workload, index);
        await tx`insert into purchase (id, tenant) values (${index}::bigint, ${tenant}::text)`;
        await publish(tx, tenant, order);
      }),
    );
    return { "commits/s": orders.length / secondsSince(start), ...cpuUsed() };
  };
}
