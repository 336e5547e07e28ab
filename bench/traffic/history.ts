import type { Sql } from "../../lib/db/database.ts";
import { type Counters, countAttempt, countDeadLetter } from "../../lib/stats/counters.ts";
import { concurrently } from "../harness/concurrently.ts";
import type { Template } from "../harness/stage.ts";
import { installHookwell, setUpWorkloads } from "../senders/hookwell.ts";
import { eventType, tenantOf, type Workload } from "./workload.ts";

/** Half of the history is the first tenant's. That tenant's second endpoint went quiet early on. */
const customers: Workload = {
  name: "history",
  events: 0,
  eventBytes: 0,
  tenants: 100,
  endpointsPerTenant: 2,
  reply: 0,
};

export const largeTenant = tenantOf(customers, 0);
export const smallTenant = tenantOf(customers, 1);
export const rareType = "account.closed";

/** Nothing is sent there: every delivery is finished, and a replay first points the endpoints at its receiver. */
export const unusedOrigin = "http://127.0.0.1:9";

const tables = ["event", "delivery", "delivery_attempt"];

/** An install with this many finished deliveries, each with its event and attempt, over a month that ended 2 days ago. */
export function historyOf(deliveries: number): Template {
  return {
    name: `history_${deliveries}`,
    async fill(stage) {
      const { sql } = stage;
      await installHookwell(stage);
      await setUpWorkloads(stage, { origin: unusedOrigin }, [customers]);
      await withoutIndexes(sql, () => insertHistory(sql, deliveries));
      await insertRollups(sql);
      await concurrently(tables, 2, (table) => sql`vacuum (freeze, analyze) webhooks.${sql(table)}`);
      await sql`analyze webhooks.rollup, webhooks.endpoint, webhooks.tenant`;
    },
  };
}

/** Building an index afterwards is several times as fast as adding to it row by row. */
async function withoutIndexes(sql: Sql, load: () => Promise<unknown>): Promise<void> {
  const indexes = await sql<{ name: string; definition: string }[]>`
    select indexrelid::regclass::text as name, pg_get_indexdef(indexrelid) as definition from pg_index
    where indrelid = any (${tables.map((table) => `webhooks.${table}`)}::text[]::regclass[]) and not indisprimary`;
  for (const { name } of indexes) await sql.unsafe(`drop index ${name}`);
  await load();
  await concurrently(indexes, 2, ({ definition }) => sql.unsafe(`set maintenance_work_mem = '512MB'; ${definition}`));
}

async function insertHistory(sql: Sql, count: number): Promise<void> {
  const endMicroseconds = (Date.now() - 2 * 86_400_000) * 1000;
  const step = Math.floor((30 * 86_400_000_000) / count);
  const rows = () => sql`(
    select n, (head || '00000000')::uuid as event_id, (head || lpad(to_hex(numbers[slot]), 8, '0'))::uuid as delivery_id,
      to_timestamp(microseconds / 1e6::float8) as at, tenants[slot] as tenant_id, ids[slot] as endpoint_id,
      case when n % 100000 = 2 then ${rareType} when n % 3 = 0 then 'order.paid' else ${eventType} end as type,
      n % 503 = 0 as has_failed
    from (
      select array_agg(id order by place) as ids, array_agg(number order by place) as numbers,
        array_agg(tenant_id order by place) as tenants
      from (select *, substring(url from '[0-9]+$')::int as place from webhooks.endpoint) as endpoint
    ) as endpoints, lateral (
      select n, microseconds, lpad(to_hex(microseconds), 13, '0') || lpad(to_hex(n), 11, '0') as head,
        case when n % 2 = 1 then 2 + n % ${customers.tenants - 1}::int
          when n <= 1000 and n % 10 = 0 then ${customers.tenants + 1}::int else 1 end as slot
      from generate_series(1, ${count}::int) as n,
        lateral (select ${endMicroseconds}::bigint - (${count}::int - n) * ${step}::bigint) as time (microseconds)
    ) as numbered
  ) as history`;

  // An attempt's page is left mostly empty for its outcome to fill, and these come with theirs.
  const [fill] = await sql<{ option: string }[]>`
    select array_to_string(reloptions, ',') as option from pg_class where oid = 'webhooks.delivery_attempt'::regclass`;
  await sql`alter table webhooks.delivery_attempt reset (fillfactor)`;
  await Promise.all([
    sql`
      insert into webhooks.event (id, created_at, tenant_id, type, idempotency_key, ordering_key, set_aside_reason, data)
      select event_id, at, tenant_id, type, case when n % 20 = 2 then 'key-' || n end,
        case when n % 20 = 4 then 'order-' || n / 100 end, case when n = 2 then 'Not registered.' end, '{"id":' || n || '}'
      from ${rows()}`,
    sql`
      insert into webhooks.delivery (
        id, event_id, endpoint_id, tenant_id, event_type, created_at, finished_at, attempt_count, status,
        last_http_status, last_error_code)
      select delivery_id, event_id, endpoint_id, tenant_id, type, at, at, 1,
        case when has_failed then 'dead_letter' else 'delivered' end,
        case when has_failed then 500 else 200 end, case when has_failed then 'http_status' end
      from ${rows()}`,
    sql`
      insert into webhooks.delivery_attempt (
        delivery_id, endpoint_id, tenant_id, started_at, number, trigger, duration_ms, outcome, http_status, error_code)
      select delivery_id, endpoint_id, tenant_id, at, 1, 'schedule', 20 + n % 200,
        case when has_failed then 'failed' else 'succeeded' end,
        case when has_failed then 500 else 200 end, case when has_failed then 'http_status' end
      from ${rows()}`,
  ]);
  if (fill?.option) await sql.unsafe(`alter table webhooks.delivery_attempt set (${fill.option})`);
}

/** A roll-up with wide histograms for every hour of a month and every minute of an hour, in each scope that is read. */
async function insertRollups(sql: Sql): Promise<void> {
  const counters: Counters = {};
  for (let ms = 5; ms < 5000; ms++) countAttempt(counters, { errorCode: null, httpStatus: 200, durationMs: ms }, ms);
  countAttempt(counters, { errorCode: "http_status", httpStatus: 500, durationMs: 20 }, 20);
  countDeadLetter(counters);
  await sql`
    insert into webhooks.rollup (scope, resolution, starts_at, tenant_id, counters)
    select scope, resolution, date_trunc(resolution, now(), 'UTC') - ago * ('1 ' || resolution)::interval, tenant_id,
      ${JSON.stringify(counters)}::text::jsonb
    from (values ('hour', 720), ('minute', 60)) as spans (resolution, count), generate_series(0, count) as ago, (
      select 'instance', null
      union select unnest(array['tenant:' || tenant_id, webhooks.public_id('ep', id)]), tenant_id
      from webhooks.endpoint where tenant_id in (${largeTenant}, ${smallTenant})
    ) as scopes (scope, tenant_id)
    order by 3`;
}
