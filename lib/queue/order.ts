import type { Sql } from "../db/database.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";

type Ordering = EndpointRow["ordering"];

export interface OrderedRow {
  endpointId: string;
  orderingKey: string | null;
}

/** The key under which a delivery waits its turn, or null if it need not. `queueKeySql` is the same rule for sets. */
export function queueKey(ordering: Ordering, eventKey: string | null): string | null {
  return ordering === "key" ? eventKey : ordering === "endpoint" ? "" : null;
}

/** Expects `endpoint` and `event` in scope. */
export function queueKeySql(sql: Sql) {
  return sql`case endpoint.ordering when 'key' then event.ordering_key when 'endpoint' then '' end`;
}

/**
 * Gives the oldest delivery of each key a due time, if it has none. Only a key's head has one, so claiming never has to
 * step over a blocked backlog. Call it, with the lanes locked, after adding or removing queue rows.
 */
export async function promoteHeads(sql: Sql, rows: readonly OrderedRow[]): Promise<void> {
  const ordered = rows.filter((row) => row.orderingKey !== null);
  if (ordered.length === 0) return;
  await sql`
    update webhooks.queue set due_at = webhooks.now()
    where due_at is null and ctid = any (array(
      select (
        select ctid from webhooks.queue
        where endpoint_id = touched.endpoint_id and ordering_key = touched.ordering_key
        order by position limit 1)
      from (
        select distinct * from unnest(
          ${ordered.map((row) => row.endpointId)}::uuid[], ${ordered.map((row) => row.orderingKey)}::text[])
      ) as touched (endpoint_id, ordering_key)))`.execute();
}

/** Brings an endpoint's backlog in line with its `ordering`, after a change to that. Retries keep their time. */
export async function reorderBacklog(sql: Sql, endpointId: string): Promise<void> {
  await sql`
    update webhooks.queue set
      ordering_key = keyed.key,
      due_at = case
        when keyed.key is null or keyed.place = 1 or due_at = '-infinity' then coalesce(due_at, webhooks.now()) end
    from (
      select delivery_id, key, row_number() over (partition by key order by position) as place
      from (
        select queue.delivery_id, queue.position, ${queueKeySql(sql)} as key
        from webhooks.queue
        join webhooks.endpoint on endpoint.id = queue.endpoint_id
        join webhooks.delivery on delivery.id = queue.delivery_id
        join webhooks.event on event.id = delivery.event_id
        where queue.endpoint_id = ${endpointId} and not queue.is_test) as backlog
    ) as keyed
    where queue.delivery_id = keyed.delivery_id`;
}
