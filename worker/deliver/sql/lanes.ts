import { onlyRow, type Sql } from "../../../lib/db/database.ts";
import type { lane } from "../../../lib/db/schema/work.ts";
import { wakeLanes } from "../../../lib/queue/locks.ts";

type Stored = typeof lane.$inferSelect;

export interface LaneRow extends Pick<Stored, "endpointId" | "streak" | "pace"> {
  /** The endpoint's. */
  version: number;
}

export interface LaneSearch {
  workerId: string;
  /** Own lanes to lock even if they are not due. */
  wanted: string[];
  /** How many free lanes to take up, and which to pass over. */
  room: number;
  exceptTenants: string[];
  exceptLanes: string[];
}

/**
 * Locks this worker's lanes that need a visit, and free lanes that are due, longest waiting first. It never waits: a
 * lane that a router or an operation holds is simply visited next time.
 */
export function lockLanes(sql: Sql, { workerId, wanted, room, exceptTenants, exceptLanes }: LaneSearch) {
  return sql<LaneRow[]>`
    with own as (
      select endpoint_id, streak, pace from webhooks.lane
      where worker_id = ${workerId}
        and (due_at <= webhooks.now() or endpoint_id in (select unnest(${wanted}::uuid[])))
      for no key update skip locked
    ), free as (
      select endpoint_id, streak, pace from webhooks.lane
      where worker_id is null and due_at <= webhooks.now()
        and tenant_id <> all (${exceptTenants}::text[]) and endpoint_id <> all (${exceptLanes}::uuid[])
      order by due_at limit ${room}
      for no key update skip locked
    )
    select webhooks.public_id('ep', endpoint_id) as endpoint_id, streak, pace,
      (select version from webhooks.endpoint where id = endpoint_id)
    from (table own union all table free) as locked`.execute();
}

/** Read after `lockLanes`, so that a lane which the end of a pause woke is not put back to sleep. */
export async function readInstance(sql: Sql) {
  const rows = await sql<{ now: Date; isSendingPaused: boolean }[]>`
    select webhooks.now(), sending_paused_at is not null as is_sending_paused
    from webhooks.instance where singleton`.execute();
  return onlyRow(rows);
}

export interface LaneUpdate extends LaneRow, Pick<Stored, "health" | "lacksSecret"> {
  isHeld: boolean;
  /** The earliest times for the next visit, by what is first in the queue. */
  manualAt: number;
  regularAt: number;
  ignoresDueTimes: boolean;
  /** Positions of the queue rows that are claimed. */
  skip: string[];
}

/**
 * Saves the lanes with the time of their next visit, and frees those with nothing under way. A row that would not
 * change is not written. If the endpoint changed as its lane was being locked, the lane is due again at once.
 */
export function saveLanes(sql: Sql, workerId: string, updates: LaneUpdate[]) {
  const column = <Value>(read: (update: LaneUpdate) => Value) => updates.map(read);
  const json = (value: object | null) => value && JSON.stringify(value);
  return sql`
    with saved as materialized (
      select (select ctid from webhooks.lane where endpoint_id = given.endpoint_id) as row,
        case when is_held then ${workerId}::uuid end as worker_id, health, streak::jsonb, pace::jsonb, lacks_secret,
        case
          when version <> (select version from webhooks.endpoint where id = given.endpoint_id) then webhooks.now()
          when manual_at < 'infinity' then nullif((
            select case
              when due_at = '-infinity' then to_timestamp(manual_at / 1000)
              when ignores_due_times then to_timestamp(regular_at / 1000)
              else greatest(due_at, to_timestamp(regular_at / 1000)) end
            from webhooks.queue
            where endpoint_id = given.endpoint_id and due_at is not null and position <> all (skip::bigint[])
            order by due_at limit 1), 'infinity')
        end as due_at
      from unnest(
        ${column((update) => update.endpointId)}::uuid[], ${column((update) => update.version)}::int[],
        ${column((update) => update.isHeld)}::boolean[], ${column((update) => update.health)}::text[],
        ${column((update) => json(update.streak))}::text[], ${column((update) => json(update.pace))}::text[],
        ${column((update) => update.lacksSecret)}::boolean[], ${column((update) => update.manualAt)}::float8[],
        ${column((update) => update.regularAt)}::float8[], ${column((update) => update.ignoresDueTimes)}::boolean[],
        ${column((update) => `{${update.skip}}`)}::text[]
      ) as given (
        endpoint_id, version, is_held, health, streak, pace, lacks_secret, manual_at, regular_at, ignores_due_times, skip)
    )
    update webhooks.lane
    set (worker_id, due_at, health, streak, pace, lacks_secret)
      = (saved.worker_id, saved.due_at, saved.health, saved.streak, saved.pace, saved.lacks_secret)
    from saved
    where lane.ctid = saved.row
      and (lane.worker_id, lane.due_at, lane.health, lane.streak, lane.pace, lane.lacks_secret) is distinct from
        (saved.worker_id, saved.due_at, saved.health, saved.streak, saved.pace, saved.lacks_secret)`.execute();
}

/** Makes every lane of a worker due, so that one it took up without knowing gets a visit. */
export async function wakeOwnLanes(sql: Sql, workerId: string): Promise<void> {
  await wakeLanes(sql, [...(await ownLanes(sql, workerId))]);
}

export async function ownLanes(sql: Sql, workerId: string): Promise<Set<string>> {
  const rows = await sql<{ id: string }[]>`
    select webhooks.public_id('ep', endpoint_id) as id from webhooks.lane where worker_id = ${workerId}`;
  return new Set(rows.map(({ id }) => id));
}

/** How many lanes each live worker would hold if they were spread evenly. */
export async function fairShare(sql: Sql): Promise<number> {
  const rows = await sql<{ share: number }[]>`
    select ceil(
      (select count(*) from webhooks.lane where worker_id is not null)::float8
      / (select greatest(count(*), 1) from webhooks.worker where expires_at > now())) as share`;
  return onlyRow(rows).share;
}

export async function disableEndpoint(sql: Sql, endpointId: string, reason: string): Promise<void> {
  await sql`
    update webhooks.endpoint
    set status = 'disabled', disabled_reason = ${reason}, status_changed_at = webhooks.now(), version = version + 1
    where id = ${endpointId} and status = 'active'`.execute();
}
