import { joinedArray } from "../../../lib/db/columns.ts";
import type { Sql } from "../../../lib/db/database.ts";
import type { AttemptTrigger } from "../../../lib/policy/retry.ts";
import type { Enveloped } from "../../../lib/routing/envelope.ts";

/** Bodies up to this size are bounded well enough by their count, so large ones elsewhere never keep them waiting. */
const smallBodyBytes = 16 * 1024;

/** How far into a backlog a probe looks for a delivery that has not been tried. */
const probeWindow = 2000;

export interface ClaimRequest {
  endpointId: string;
  count: number;
  /** No delivery is added once the lane's claims have reached this size. */
  bytes: number;
  manualOnly: boolean;
  probe: "any" | "untried" | null;
  /** Positions of the queue rows that are already claimed. A claim leaves its queue row alone, which saves a write. */
  skip: string[];
}

export interface Claim extends Enveloped {
  /** Its place in the list of requests. */
  request: number;
  deliveryId: string;
  number: number;
  trigger: AttemptTrigger;
  /** This attempt was claimed before, by a worker that recorded no outcome. It must not be sent again. */
  wasCutOff: boolean;
  position: string;
  orderingKey: string | null;
  retriesUsed: number;
  throttledSince: Date | null;
  needsFreshConnection: boolean;
  isTest: boolean;
  bodyBytes: number;
  /** The publisher's W3C trace context. */
  traceparent: string | null;
  /** The event's data, or else the whole body. As bytes it stays off the heap, and the collector never copies it. */
  content: Buffer;
  isWholeBody: boolean;
}

/** Claims the next attempt of each lane's due deliveries, with large bodies up to about `totalBytes` in all. */
export function claimDue(sql: Sql, requests: ClaimRequest[], totalBytes: number) {
  const column = <Value>(read: (request: ClaimRequest) => Value) => requests.map(read);
  // `offset 0` keeps the list of positions from being parsed again for each row.
  return claim(
    sql,
    sql`
      select * from (
        select due.*, lane.request, case when due_at = '-infinity' then 'manual' else 'schedule' end as trigger,
          sum(body_bytes) over (rows unbounded preceding) - body_bytes as total_before
        from (
          select endpoint_id, count, bytes, skip::bigint[], request::int - 1 as request,
            case when manual_only then '-infinity' else webhooks.now() end as horizon
          from unnest(
            ${column((lane) => lane.endpointId)}::uuid[], ${column((lane) => lane.count)}::int[],
            ${column((lane) => lane.bytes)}::int[], ${column((lane) => lane.manualOnly)}::boolean[],
            ${column((lane) => `{${lane.skip}}`)}::text[]
          ) with ordinality as lane (endpoint_id, count, bytes, manual_only, skip, request)
          offset 0
        ) as lane, lateral (
          select *, sum(body_bytes) over (rows unbounded preceding) - body_bytes as bytes_before
          from (
            select * from webhooks.queue
            where endpoint_id = lane.endpoint_id and due_at <= lane.horizon and position <> all (lane.skip)
            order by due_at, position limit lane.count) as first
        ) as due
        where bytes_before < lane.bytes or body_bytes <= ${smallBodyBytes}
      ) as within_lane_budget
      where total_before < ${totalBytes} or body_bytes <= ${smallBodyBytes}`,
  );
}

/** Claims one delivery of each lane that asks for a probe, due or not, and untried if there is one. */
export async function claimProbes(sql: Sql, requests: ClaimRequest[]): Promise<Claim[]> {
  if (!requests.some((lane) => lane.probe)) return [];
  return claim(
    sql,
    sql`
      select chosen.*, lane.request::int - 1 as request, 'probe' as trigger
      from unnest(${requests.map((lane) => lane.endpointId)}::uuid[], ${requests.map((lane) => lane.probe)}::text[])
        with ordinality as lane (endpoint_id, probe, request),
      lateral (
        select * from (
          select * from webhooks.queue
          where endpoint_id = lane.endpoint_id and due_at is not null
          order by due_at, position limit ${probeWindow}) as candidate
        where due_at = '-infinity' or attempt_count = 0 or lane.probe = 'any'
        order by due_at > '-infinity', attempt_count > 0, due_at, position limit 1
      ) as chosen
      -- A delivery sent by hand tests the endpoint just as well, and the other claim has taken it.
      where lane.probe is not null and chosen.due_at > '-infinity'`,
  );
}

/**
 * Inserting the attempt's row is the claim: its primary key lets only one worker make attempt n. The lane's lock rules
 * out a race, so looking first is enough, and much cheaper than `on conflict`.
 */
function claim(sql: Sql, wanted: ReturnType<Sql>) {
  return sql<Claim[]>`
    with picked as materialized (
      select *, (
        select true from webhooks.delivery_attempt
        where delivery_id = wanted.delivery_id and number = wanted.attempt_count + 1) is not null as was_cut_off
      from (${wanted}) as wanted
    ), claimed as (
      insert into webhooks.delivery_attempt (delivery_id, number, tenant_id, endpoint_id, trigger)
      select delivery_id, attempt_count + 1, tenant_id, endpoint_id, trigger from picked where not was_cut_off
    )
    select request, webhooks.public_id('dlv', delivery_id) as delivery_id, picked.attempt_count + 1 as number, trigger,
      was_cut_off, position, picked.ordering_key, retries_used, throttled_since, needs_fresh_connection, is_test, body_bytes,
      webhooks.public_id('evt', delivery.event_id) as event_id, delivery.event_type, event.created_at as published_at,
      event.traceparent, delivery.event_version, delivery.body is not null as is_whole_body, null as content
    from picked,
      lateral (select event_id, event_type, event_version, body from webhooks.delivery where id = delivery_id offset 0) as delivery,
      lateral (select created_at, traceparent from webhooks.event where id = delivery.event_id offset 0) as event`.execute();
}

/**
 * Fills in the claims' `content`, reading an event once however many endpoints it goes to. It is a statement of its own,
 * because PostgreSQL gathers all the rows of one that writes before it sends any, in a temporary file if they are large.
 */
export async function loadContents(sql: Sql, claims: Claim[]): Promise<void> {
  if (claims.length === 0) return;
  const holderOf = (claim: Claim) => (claim.isWholeBody ? claim.deliveryId : claim.eventId);
  const holders = [...new Set(claims.map(holderOf))];
  const rows = await sql`
    select textsend(case when holder ^@ 'evt'
      then (select data from webhooks.event where id = right(holder, 32)::uuid)
      else (select body from webhooks.delivery where id = right(holder, 32)::uuid) end)
    from unnest(${joinedArray(sql, holders)}) as holder`
    .values()
    .execute();
  const contents = new Map(holders.map((holder, index) => [holder, rows[index]?.[0]]));
  for (const claim of claims) claim.content = contents.get(holderOf(claim));
}

/** Takes back claims whose request never started, so that the history shows only attempts that were made. */
export async function withdrawClaims(sql: Sql, claims: Claim[]): Promise<void> {
  if (claims.length === 0) return;
  await sql`
    delete from webhooks.delivery_attempt
    where ctid = any (array(
      select (
        select ctid from webhooks.delivery_attempt
        where delivery_id = claim.delivery_id and number = claim.number and outcome is null)
      from unnest(${claims.map((claim) => claim.deliveryId)}::uuid[], ${claims.map((claim) => claim.number)}::int[])
        as claim (delivery_id, number)))`.execute();
}
