import type { Sql } from "postgres";

/**
 * Lets one transaction live in the past, and makes a place for copies of the rows that retention is about to purge.
 * So the checker sees the whole history, and a row that was purged too early counts as lost.
 */
export async function prepareRetention(sql: Sql): Promise<void> {
  await sql`
    create or replace function webhooks.clock_offset() returns interval language sql stable parallel safe
      return coalesce(nullif(current_setting('chaos.clock_offset', true), ''), '0')::interval;
    create schema expired;
    create table expired.event as table webhooks.event with no data;
    create table expired.delivery as table webhooks.delivery with no data;
    create table expired.delivery_attempt as table webhooks.delivery_attempt with no data`.simple();
}

/** Backdates the finished deliveries of old events, copies their rows, and runs the hourly job now. */
export async function expireAndPurge(sql: Sql): Promise<void> {
  await sql`
    with backdated as (
      update webhooks.delivery set finished_at = now() - interval '450 days'
      where tenant_id = 'expiring' and status = 'delivered' and finished_at > now() - interval '1 day'
        and (select created_at from webhooks.event where id = event_id) < now() - interval '1 day'
      returning *
    ), events as (
      insert into expired.event select * from webhooks.event where id in (select event_id from backdated)
    ), attempts as (
      insert into expired.delivery_attempt
      select * from webhooks.delivery_attempt where delivery_id in (select id from backdated)
    )
    insert into expired.delivery table backdated`;
  await sql`select webhooks_jobs.add_job('retention', job_key => 'retention', max_attempts => 1)`;
}

export async function isPurged(sql: Sql): Promise<boolean> {
  const remaining = await sql`
    (select from webhooks.event join expired.event using (id))
    union all (select from webhooks.delivery join expired.delivery using (id))
    union all (select from webhooks.delivery_attempt join expired.delivery_attempt using (delivery_id)) limit 1`;
  return remaining.length === 0;
}
