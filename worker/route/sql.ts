import type { Sql } from "../../lib/db/database.ts";
import { type RoutableEvent, routableColumns } from "../../lib/routing/plan.ts";

export interface WaitingTenant {
  id: string;
  /** Null if another transaction holds the tenant, or if it has no row yet. */
  routingVersion: number | null;
  isDeleted: boolean | null;
}

/**
 * Finds the next tenants after `after` that have events waiting, and locks those that are free. One router holds a
 * tenant at a time: skipping locked outbox rows instead would let a later event overtake an earlier one. The recursion
 * takes one index descent per tenant, however long its backlog is.
 */
export function lockWaitingTenants(sql: Sql, after: string, limit: number) {
  return sql<WaitingTenant[]>`
    with recursive waiting (id) as (
      select ${after}::text collate "C"
      union all
      select (select tenant_id from webhooks.outbox where tenant_id > waiting.id order by tenant_id limit 1)
      from waiting where id is not null
    )
    select id, routing_version, is_deleted
    from (select id from waiting where id is not null offset 1 limit ${limit}) as waiting
    left join lateral (
      select routing_version, deleted_at is not null as is_deleted
      from webhooks.tenant where id = waiting.id for no key update skip locked) as tenant on true`;
}

/** Publishing from the application's transaction never creates a tenant, since that would take a lock there. */
export async function createMissingTenants(sql: Sql, ids: string[]): Promise<number> {
  const { count } = await sql`
    insert into webhooks.tenant (id)
    select wanted from unnest(${ids}::text[]) as wanted
    where (select true from webhooks.tenant where id = wanted) is null
    order by wanted
    on conflict do nothing`;
  return count;
}

/** What a watched table, or a transaction that was open at the time, published after its tenant was deleted. */
export async function dropEvents(sql: Sql, events: RoutableEvent[]): Promise<void> {
  await sql`delete from webhooks.event where id = any (${events.map((event) => event.eventId)}::uuid[])`;
}

export interface TakenEvent extends RoutableEvent {
  position: string;
}

/** Removes each tenant's oldest events from the outbox, and returns them in order. */
export function takeEvents(sql: Sql, shares: { tenantId: string; count: number }[]) {
  return sql<TakenEvent[]>`
    with taken as (
      delete from webhooks.outbox
      where ctid = any (array(
        select oldest.ctid
        from unnest(${shares.map((share) => share.tenantId)}::text[], ${shares.map((share) => share.count)}::int[])
          as share (tenant_id, count),
        lateral (
          select ctid from webhooks.outbox where tenant_id = share.tenant_id order by position limit share.count
        ) as oldest))
      returning position, event_id
    )
    select ${routableColumns(sql)}, position
    from (select event_id, position from taken order by position) as taken,
      lateral (select * from webhooks.event where id = taken.event_id offset 0) as event`;
}

/** Returns events to the places that they had in the outbox. */
export async function putBack(sql: Sql, events: TakenEvent[]): Promise<void> {
  const column = (name: "position" | "eventId" | "tenantId") => events.map((event) => event[name]);
  await sql`
    insert into webhooks.outbox (position, event_id, tenant_id) overriding system value
    select * from unnest(${column("position")}::bigint[], ${column("eventId")}::uuid[], ${column("tenantId")}::text[])`;
}

/** Tells the processes that do not load a worker's configuration what they must know of it. */
export async function announceConfig(sql: Sql, hookedTypes: string[], isStrict: boolean): Promise<void> {
  await sql`
    update webhooks.catalogue set hooked_types = ${hookedTypes}::text[], is_strict = ${isStrict}, stamp = default
    where (hooked_types, is_strict) is distinct from (${hookedTypes}::text[], ${isStrict}::boolean)`;
}
