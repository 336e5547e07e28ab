import { expect } from "vitest";
import { transaction } from "../db/database.ts";
import { createEndpoint } from "../endpoints/create.ts";
import { eventually } from "./instance.ts";
import { startReceiver } from "./receiver.ts";

/** A receiver and an endpoint that points at it, subscribed to everything unless `eventTypes` says otherwise. */
export async function addReceiver(hookwell, { respond, tenantId = "default", ...fields } = {}) {
  const receiver = await startReceiver(respond);
  const endpoint = await addEndpoint(hookwell, { tenantId, url: `${receiver.url}/hook`, ...fields });
  return Object.assign(receiver, { endpoint, ref: { tenantId, endpointId: endpoint.id } });
}

export async function addEndpoint(hookwell, { tenantId = "default", ...fields }) {
  await hookwell.sql`insert into webhooks.tenant (id) values (${tenantId}) on conflict do nothing`;
  const defaults = { internalAllowlist: ["127.0.0.1"], eventTypes: ["*"], returnSecret: true };
  return hookwell.call(createEndpoint, { tenantId, ...defaults, ...fields });
}

/** Publishes `{"n": from}`, `{"n": from + 1}` and so on in one transaction, and returns the ids. */
export async function emit(sql, { count = 1, from = 0, type = "order.created", tenant = "default", key = null } = {}) {
  const rows = await sql`
    select webhooks.emit(${type}, json_build_object('n', n), ${tenant}, ordering_key => ${key}) as id
    from generate_series(${from}::int, ${from + count - 1}::int) as n`;
  return rows.map(({ id }) => id);
}

export function storedDeliveries({ sql }) {
  return sql`
    select webhooks.public_id('dlv', id) as id, webhooks.public_id('evt', event_id) as event_id,
      webhooks.public_id('ep', delivery.endpoint_id) as endpoint_id, delivery.tenant_id, status, delivery.attempt_count,
      retries_used, extract(epoch from nullif(due_at, '-infinity') - webhooks.now())::float8 as due_in_seconds
    from webhooks.delivery left join webhooks.queue on queue.delivery_id = delivery.id
    order by delivery.id`;
}

export function storedAttempts({ sql }) {
  return sql`
    select *, webhooks.public_id('dlv', delivery_id) as delivery_id from webhooks.delivery_attempt
    order by started_at, number`;
}

/** Waits until the deliveries' statuses are exactly these counts, such as `{ delivered: 2, retrying: 1 }`. */
export function untilStatuses({ sql }, expected, tenantId = null) {
  return eventually(async () => {
    const rows = await sql`
      select status, count(*)::int from webhooks.delivery
      where tenant_id = coalesce(${tenantId}, nullif(tenant_id, 'system')) group by status`;
    expect(Object.fromEntries(rows.map(({ status, count }) => [status, count]))).toEqual(expected);
  });
}

/** Waits until everything is routed and recorded and nothing is due, so a test can assert that no more was sent. */
export function untilIdle({ sql }) {
  return eventually(async () => {
    const busy = await sql`
      select to_json(outbox) as row, webhooks.now() from webhooks.outbox
      union all select to_json(lane), webhooks.now() from webhooks.lane
        where worker_id is not null or due_at <= webhooks.now()
      limit 10`;
    expect(busy).toEqual([]);
  });
}

/** Waits until exactly this many attempts have an outcome. */
export function untilAttempts({ sql }, count) {
  return eventually(async () => {
    const recorded =
      await sql`select from webhooks.delivery_attempt where outcome is not null and tenant_id <> 'system'`;
    expect(recorded).toHaveLength(count);
  });
}

/** Applies one of lib/queue's transitions, as an operator's action does. */
export function applyTransition({ db }, transition, deliveries) {
  return transaction(db, ({ sql }) => transition(sql, deliveries));
}
