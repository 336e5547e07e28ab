import type { Sql } from "../db/database.ts";
import type { SourceRow } from "../db/schema/sources.ts";
import type { SourceState } from "../sources/kind.ts";

/** A condition on `webhooks.source`. A tenant that has no row yet gets one with its first event. */
export function isLive(sql: Sql) {
  return sql`source.deleted_at is null
    and not exists (select from webhooks.tenant where id = source.tenant_id and deleted_at is not null)`;
}

/** Nothing, unless the source's tenant is gone. */
export async function tenantState(sql: Sql, { id }: SourceRow): Promise<SourceState | undefined> {
  const live = await sql`select from webhooks.source where id = ${id} and ${isLive(sql)}`;
  return live.length > 0 ? undefined : { status: "broken", message: "Its tenant was deleted. Remove this source." };
}
