import { onlyRow, type Sql } from "../../../lib/db/database.ts";
import type { Outcome } from "../settle.ts";

// Rows are found by key and then written by `ctid`. A plain join to the arrays leaves the planner free to scan a table
// that it believes to be empty. The lanes' locks keep the rows still in between.

/**
 * Writes each attempt's outcome, and returns those that it wrote. One that is missing was deleted meanwhile, or
 * recorded by a transaction whose commit was never acknowledged.
 */
export async function recordAttempts(sql: Sql, outcomes: Outcome[]): Promise<Set<Outcome>> {
  if (outcomes.length === 0) return new Set();
  const column = <Value>(read: (outcome: Outcome) => Value) => outcomes.map(read);
  const rows = await sql<{ places: number[] | null }[]>`
    with result as materialized (
      select *, (
        select ctid from webhooks.delivery_attempt
        where delivery_id = given.delivery_id and number = given.number and outcome is null) as row
      from unnest(
        ${column(({ claim }) => claim.deliveryId)}::uuid[], ${column(({ claim }) => claim.number)}::int[],
        ${column(({ exchange }) => exchange.errorCode)}::text[], ${column(({ exchange }) => exchange.httpStatus)}::int[],
        ${column(({ exchange, request }) => request && exchange.durationMs)}::int[],
        ${column(({ exchange }) => exchange.address)}::text[],
        ${column(({ exchange }) => exchange.responseHeaders)}::text[],
        ${column(({ exchange }) => exchange.responseExcerpt)}::text[],
        ${column(({ request }) => request?.url ?? null)}::text[],
        ${column(({ request }) => request?.secretFingerprints ?? null)}::text[],
        ${column(({ request }) => request?.headers ?? null)}::text[]
      ) with ordinality as given (
        delivery_id, number, error_code, http_status, duration_ms, address, response_headers, response_excerpt,
        url, secret_fingerprints, request_headers, place)
    ), recorded as (
      update webhooks.delivery_attempt as attempt set
        outcome = case when result.error_code is null then 'succeeded'
          when result.error_code = 'interrupted' then 'interrupted' else 'failed' end,
        error_code = result.error_code, http_status = result.http_status, duration_ms = result.duration_ms,
        address = result.address, response_headers = result.response_headers,
        response_excerpt = result.response_excerpt, url = result.url,
        secret_fingerprints = result.secret_fingerprints, request_headers = result.request_headers
      from result where attempt.ctid = result.row
      returning place
    )
    select array_agg(place::int) as places from recorded`.execute();
  return pick(outcomes, onlyRow(rows).places);
}

/**
 * Moves each delivery on, and returns those that it moved. The queue row's count of attempts is the guard: a delivery
 * that was cancelled or replayed while its request was under way no longer matches.
 */
export async function advanceDeliveries(sql: Sql, outcomes: Outcome[]): Promise<Set<Outcome>> {
  if (outcomes.length === 0) return new Set();
  const column = <Value>(read: (outcome: Outcome) => Value) => outcomes.map(read);
  const rows = await sql<{ places: number[] | null }[]>`
    with result as materialized (
      select given.*, queued.ctid as queue_row,
        (select ctid from webhooks.delivery where id = given.delivery_id) as delivery_row
      from unnest(
        ${column(({ claim }) => claim.deliveryId)}::uuid[], ${column(({ claim }) => claim.number)}::int[],
        ${column(({ step }) => step.status)}::text[], ${column(({ exchange }) => exchange.errorCode)}::text[],
        ${column(({ exchange }) => exchange.httpStatus)}::int[], ${column(describeRetry)}::text[]
      ) with ordinality as given (delivery_id, number, status, error_code, http_status, retry, place),
      lateral (
        select ctid from webhooks.queue where delivery_id = given.delivery_id and attempt_count = given.number - 1
        offset 0) as queued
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
      from result where delivery.ctid = result.delivery_row
    )
    select array_agg(place::int) as places from result`.execute();
  return pick(outcomes, onlyRow(rows).places);
}

function describeRetry({ step, claim }: Outcome): string | null {
  return step.status === "retrying" ? JSON.stringify({ ...step, trigger: claim.trigger }) : null;
}

function pick(outcomes: Outcome[], places: number[] | null): Set<Outcome> {
  return new Set(places?.map((place) => outcomes[place - 1] as Outcome));
}

/** A delivery that was cancelled during its request still shows that attempt, and that it arrived if it did. */
export async function recordAfterCancel(sql: Sql, { claim, exchange }: Outcome): Promise<void> {
  await sql`
    update webhooks.delivery set
      attempt_count = ${claim.number}, last_error_code = ${exchange.errorCode}, last_http_status = ${exchange.httpStatus},
      status = ${exchange.errorCode === null ? "delivered" : "cancelled"}
    where id = ${claim.deliveryId} and status = 'cancelled' and attempt_count < ${claim.number}`.execute();
}
