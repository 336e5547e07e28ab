import { z } from "zod";
import { can, isInstanceAdmin, type Principal } from "../access/principal.ts";
import type { Sql } from "../db/database.ts";
import { isOfPublicEvent, isVisibleTo, seesInternal } from "../event-types/visibility.ts";
import { newestEvents } from "../events/filter.ts";
import { idPattern } from "../ids.ts";
import { storableText, tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";

const resultSchema = z.object({
  kind: z.enum(["event", "delivery", "endpoint", "subscription", "api_key", "user", "tenant", "event_type"]),
  id: z.string(),
  tenantId: z.string().nullable(),
  title: z.string(),
  detail: z.string().nullable(),
});

export type SearchResult = z.output<typeof resultSchema>;

const resultsPerKind = 8;

/** Event types are looked for among this many of the newest events, which bounds the cost on a long history. */
const recentEvents = 5000;

export const search = operation({
  name: "search.run",
  summary: "Find a record by its id or idempotency key, or by part of its name or URL",
  permission: "webhooks.view",
  input: z.strictObject({ q: storableText(2048).trim().min(1, "Required."), tenantId: tenantIdSchema.optional() }),
  output: z.object({ data: z.array(resultSchema) }),
  async run({ db: { sql }, principal }, { q, tenantId }) {
    const queries = Object.entries(queriesFor(sql, principal, q, tenantId)).map(
      ([kind, query]) => sql<SearchResult[]>`
        select ${kind}::text as kind, * from (${query}) as found (id, tenant_id, title, detail)
        where not exists (select from webhooks.tenant t where t.id = found.tenant_id and t.deleted_at is not null)
        limit ${resultsPerKind}`,
    );
    const data: SearchResult[] = [];
    // One after another, so that someone typing holds one connection of the pool and not most of them.
    for (const query of queries) data.push(...(await query));
    return { data };
  },
});

function queriesFor(sql: Sql, principal: Principal, text: string, tenantId: string | undefined) {
  const inScope = (column = "tenant_id") => (tenantId ? sql`${sql(column)} = ${tenantId}` : sql`true`);
  const holdsText = (column: string) => sql`strpos(lower(${sql(column)} collate "default"), lower(${text}::text)) > 0`;
  const asId = (prefix: Parameters<typeof idPattern>[0]) => sql`${idPattern(prefix).test(text) ? text : null}::uuid`;

  return {
    event: sql`
      select webhooks.public_id('evt', id), tenant_id, type, idempotency_key from webhooks.event
      where ${inScope()} and (id = ${asId("evt")} or idempotency_key = ${text}) and ${isVisibleTo(sql, principal)}`,
    delivery: sql`
      select webhooks.public_id('dlv', id), tenant_id, event_type, replace(status, '_', ' ') from webhooks.delivery
      where ${inScope()} and id = ${asId("dlv")} and ${seesInternal(principal) ? sql`true` : isOfPublicEvent(sql)}`,
    endpoint: sql`
      select webhooks.public_id('ep', id), tenant_id, coalesce(name, url, 'Pull endpoint'),
        case when name is not null then url end
      from webhooks.endpoint
      where ${inScope()} and deleted_at is null and (
        id = ${asId("ep")} or ${holdsText("name")} or ${holdsText("url")}
        or id = (select endpoint_id from webhooks.endpoint_secret where id = ${asId("sec")}))
      order by id desc`,
    subscription: sql`
      select webhooks.public_id('sub', id), tenant_id, array_to_string(event_types, ', '), null
      from webhooks.subscription where ${inScope()} and id = ${asId("sub")}`,
    api_key: sql`
      select webhooks.public_id('key', id), tenant_id, name, role from webhooks.api_key
      where ${inScope()} and id = ${asId("key")} and ${can(principal, "webhooks.admin")}::boolean`,
    user: sql`
      select webhooks.public_id('usr', id), tenant_id, email, role from webhooks.console_user
      where ${inScope()} and id = ${asId("usr")} and ${isInstanceAdmin(principal)}::boolean`,
    tenant: sql`
      select id, id, coalesce(name, id), null from webhooks.tenant
      where ${inScope("id")} and (${holdsText("id")} or ${holdsText("name")})
      order by id <> ${text}, id`,
    event_type: sql`
      select distinct type, ${tenantId ?? null}::text, type, null
      from (select distinct type, tenant_id, source_id from ${newestEvents(sql, tenantId, recentEvents)}) as event
      where ${holdsText("type")} and ${isVisibleTo(sql, principal)} order by 1`,
  } satisfies Record<SearchResult["kind"], unknown>;
}
