import type { Sql } from "postgres";
import type { Endpoint, Evidence, Totals } from "./checker/evidence.ts";
import type { Stack } from "./stack/stack.ts";

/** How many rows of work are waiting, in every table that holds any. */
export async function countWaiting(sql: Sql): Promise<number> {
  const [row] = await sql`
    select ((select count(*) from webhooks.outbox) + (select count(*) from webhooks.queue)
      + (select count(*) from webhooks.tally)
      + (select count(*) from webhooks.bulk_operation where status = 'running'))::int as count`;
  return row?.count;
}

/** The database's side of the evidence, read with plain SQL. */
export async function readRows(sql: Sql): Promise<Pick<Evidence, "events" | "deliveries" | "attempts">> {
  const all = (table: string) => sql`(table webhooks.${sql(table)} union all table expired.${sql(table)})`;
  const id = (prefix: string, column: string) => sql`${`${prefix}_`} || replace(${sql(column)}::text, '-', '')`;
  return {
    events: await sql<Evidence["events"]>`
      select ${id("evt", "id")} as id, coalesce(data::json -> 'record' ->> 'serial', data::json ->> 'serial')::int as serial
      from ${all("event")} as event where tenant_id <> 'system'`,
    deliveries: await sql<Evidence["deliveries"]>`
      select ${id("evt", "event_id")} as event_id, ${id("ep", "endpoint_id")} as endpoint_id, status
      from ${all("delivery")} as delivery`,
    attempts: await sql<Evidence["attempts"]>`
      select ${id("evt", "event_id")} as event_id, ${id("ep", "attempt.endpoint_id")} as endpoint_id,
        number, outcome, http_status, floor(extract(epoch from started_at) * 1000)::float8 as claimed_at
      from ${all("delivery_attempt")} as attempt left join ${all("delivery")} as delivery on delivery.id = delivery_id`,
  };
}

export function readTotals({ api }: Stack, endpoints: Endpoint[]): Promise<Totals[]> {
  const read = async (path: string, endpointId?: string) => {
    const { delivered, failed, deadLetters } = (await api("GET", `${path}/stats`)).totals;
    return { endpointId, delivered, failed, deadLetters };
  };
  return Promise.all([read(""), ...endpoints.map(({ id, tenant }) => read(`/tenants/${tenant}/endpoints/${id}`, id))]);
}
