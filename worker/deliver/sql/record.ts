import { columnsOf } from "../../../lib/db/columns.ts";
import type { Sql } from "../../../lib/db/database.ts";
import { recordedHeaders } from "../request.ts";
import type { Outcome } from "../settle.ts";

/**
 * Writes each attempt's outcome and moves its delivery on, guarded by the queue row's count of attempts. The few
 * outcomes that find no row to change are marked.
 *
 * Rows are found by key and then written by `ctid`. A plain join leaves the planner free to scan a table that it
 * believes to be empty. The lanes' locks keep the rows still in between.
 */
export async function recordOutcomes(sql: Sql, outcomes: Outcome[]): Promise<void> {
  if (outcomes.length === 0) return;
  const column = columnsOf(sql, outcomes);
  const missed = await sql<({ place: number } & Pick<Outcome, "hasAttempt" | "movesDelivery">)[]>`
    with result as materialized (
      select given.*,
        (select ctid from webhooks.delivery_attempt
          where delivery_id = given.delivery_id and number = given.number and outcome is null) as attempt_row,
        (select ctid from webhooks.queue
          where delivery_id = given.delivery_id and attempt_count = given.number - 1) as queue_row,
        (select ctid from webhooks.delivery where id = given.delivery_id) as delivery_row
      from (
        select generate_series(0, ${outcomes.length - 1}::int) as place,
          right(${column(({ claim }) => claim.deliveryId)}, 32)::uuid as delivery_id,
          ${column(({ claim }) => claim.number)}::int as number,
          ${column(({ step }) => step.status)} as status,
          ${column(describeRetry)} as retry,
          ${column(({ exchange }) => exchange.errorCode)} as error_code,
          ${column(({ exchange }) => exchange.httpStatus)}::int as http_status,
          ${column(({ exchange, request }) => request && exchange.durationMs)}::int as duration_ms,
          ${column(({ exchange }) => exchange.address)} as address,
          ${column(({ exchange }) => exchange.responseHeaders)} as response_headers,
          ${column(({ exchange }) => exchange.responseExcerpt)} as response_excerpt,
          ${column(({ request }) => request?.url)} as url,
          ${column(({ request }) => request?.secretFingerprints)} as secret_fingerprints,
          ${column(recordedHeaders)} as request_headers
      ) as given
    ), recorded as (
      update webhooks.delivery_attempt as attempt set
        outcome = case when result.error_code is null then 'succeeded'
          when result.error_code = 'interrupted' then 'interrupted' else 'failed' end,
        error_code = result.error_code, http_status = result.http_status, duration_ms = result.duration_ms,
        address = result.address, response_headers = result.response_headers,
        response_excerpt = result.response_excerpt, url = result.url,
        secret_fingerprints = result.secret_fingerprints, request_headers = result.request_headers
      from result where attempt.ctid = result.attempt_row
    ), finished as (
      delete from webhooks.queue where ctid = any (array(select queue_row from result where retry is null))
    ), rescheduled as (
      update webhooks.queue set
        attempt_count = result.number,
        retries_used = next."retriesUsed",
        throttled_since = to_timestamp(next."throttledSince" / 1000),
        needs_fresh_connection = next."needsFreshConnection",
        due_at = case
          -- Send Now was asked for during the attempt, or the attempt does not count.
          when (queue.due_at = '-infinity' and next.trigger <> 'manual') or next."dueAt" is null then queue.due_at
          -- Send Now took it out of its turn, so it waits again.
          when (select min(position) from webhooks.queue as head
            where head.endpoint_id = queue.endpoint_id and head.ordering_key = queue.ordering_key) < queue.position
            then null
          else to_timestamp(next."dueAt" / 1000) end
      from (select * from result where retry is not null offset 0) as result, json_to_record(retry::json) as next (
        trigger text, "retriesUsed" int, "throttledSince" float8, "needsFreshConnection" boolean, "dueAt" float8)
      where queue.ctid = result.queue_row
    ), advanced as (
      update webhooks.delivery set
        status = result.status, attempt_count = result.number,
        last_error_code = result.error_code, last_http_status = result.http_status,
        finished_at = case when retry is null then webhooks.now() end
      from result where delivery.ctid = result.delivery_row and queue_row is not null
    )
    select place, attempt_row is not null as has_attempt, queue_row is not null as moves_delivery
    from result where attempt_row is null or queue_row is null`.execute();
  for (const { place, ...found } of missed) Object.assign(outcomes[place] as Outcome, found);
}

function describeRetry({ step, claim }: Outcome): string | null {
  return step.status === "retrying" ? JSON.stringify({ ...step, trigger: claim.trigger }) : null;
}

/** A delivery that was cancelled during its request still shows that attempt, and that it arrived if it did. */
export async function recordAfterCancel(sql: Sql, { claim, exchange }: Outcome): Promise<void> {
  await sql`
    update webhooks.delivery set
      attempt_count = ${claim.number}, last_error_code = ${exchange.errorCode}, last_http_status = ${exchange.httpStatus},
      status = ${exchange.errorCode === null ? "delivered" : "cancelled"}
    where id = ${claim.deliveryId} and status = 'cancelled' and attempt_count < ${claim.number}`.execute();
}
