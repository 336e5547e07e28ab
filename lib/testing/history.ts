import { Router } from "../../worker/route/router.ts";
import { transaction } from "../db/database.ts";
import { addEndpoint, emit, storedDeliveries } from "./traffic.ts";

// For tests of what happens to deliveries while no worker is sending.

/** An endpoint whose URL is never called. */
export function addIdleEndpoint(hookwell, fields = {}) {
  return addEndpoint(hookwell, { url: `http://127.0.0.1:9/${crypto.randomUUID()}`, ...fields });
}

export async function routeAll({ runtime, sql }) {
  const router = new Router(runtime, sql);
  while ((await router.routeBatch()).hasMore);
}

/** Publishes and routes as `emit` is asked to, and returns the new deliveries, oldest first. */
export async function addDeliveries(hookwell, options) {
  const eventIds = new Set(await emit(hookwell.sql, options));
  await routeAll(hookwell);
  return (await storedDeliveries(hookwell)).filter(({ eventId }) => eventIds.has(eventId));
}

/** Writes what a worker would after one more attempt of each delivery that leaves it in `status`. */
export function recordAttempt({ db }, deliveries, status) {
  const ids = deliveries.map(({ id }) => id);
  const [outcome, errorCode, httpStatus] =
    status === "delivered" ? ["succeeded", null, 204] : ["failed", "http_status", 500];
  return transaction(db, async ({ sql }) => {
    await sql`
      with changed as (
        update webhooks.delivery set status = ${status}, attempt_count = attempt_count + 1,
          last_error_code = ${errorCode},
          last_http_status = ${httpStatus}, finished_at = case when ${status}::text <> 'retrying' then webhooks.now() end
        where id = any (${ids}::uuid[]) returning *)
      insert into webhooks.delivery_attempt (
        delivery_id, endpoint_id, tenant_id, number, trigger, outcome, error_code, http_status, response_excerpt)
      select id, endpoint_id, tenant_id, attempt_count, 'schedule', ${outcome}, last_error_code, last_http_status, 'reply'
      from changed`;
    await (status === "retrying"
      ? sql`
        update webhooks.queue set attempt_count = attempt_count + 1, due_at = webhooks.now() + interval '1 hour'
        where delivery_id = any (${ids}::uuid[])`
      : sql`delete from webhooks.queue where delivery_id = any (${ids}::uuid[])`);
  });
}

export async function countRows({ sql }, table) {
  const [{ count }] = await sql`select count(*)::int from webhooks.${sql(table)}`;
  return count;
}

/** Follows a list's cursors to its end. */
export async function readAllPages(hookwell, list, input) {
  const { data, nextCursor } = await hookwell.call(list, input);
  return nextCursor ? [...data, ...(await readAllPages(hookwell, list, { ...input, cursor: nextCursor }))] : data;
}
