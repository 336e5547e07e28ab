import { can, type Principal } from "../access/principal.ts";
import type { Sql } from "../db/database.ts";
import { allOf, type Fragment } from "../db/fragments.ts";

// Conditions on `event`, for whatever shows stored events and their deliveries.

export function seesInternal(principal: Principal): boolean {
  return principal.tenantId === null;
}

/** The event is not internal, and its tenant is among its source's readers. */
export function isPublic(sql: Sql): Fragment {
  return sql`case
    when event.source_id is not null then exists (
      select from webhooks.source
      where source.id = event.source_id and published and (readers is null or event.tenant_id = any (readers)))
    when event.type like 'process.%' then exists (select from webhooks.event_type where name = event.type and published)
    else true end`;
}

export function isVisibleTo(sql: Sql, principal: Principal): Fragment {
  return seesInternal(principal) ? sql`true` : isPublic(sql);
}

/** `isPublic`, as a condition on a row that has an `event_id`. */
export function isOfPublicEvent(sql: Sql, table = "delivery"): Fragment {
  return sql`(select ${isPublic(sql)} from webhooks.event where event.id = ${sql(table)}.event_id)`;
}

/** What was delivered, and any reply that may echo it. Personal data is kept from the view role. */
export function showsBodyTo(sql: Sql, principal: Principal): Fragment {
  if (can(principal, "webhooks.manage")) return sql`true`;
  return sql`not exists (select from webhooks.event_type where name = event.type and personal_data)`;
}

/** The data as published, which is more than shaping or a record lock may have let through to the tenant. */
export function showsDataTo(sql: Sql, principal: Principal): Fragment {
  return allOf(sql, [
    showsBodyTo(sql, principal),
    principal.isPortal && sql`false`,
    !seesInternal(principal) &&
      sql`not exists (select from webhooks.source where source.id = event.source_id and lock_columns <> '{}')`,
  ]);
}
