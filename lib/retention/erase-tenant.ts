import { type Database, transaction } from "../db/database.ts";
import { findDeliveries } from "../deliveries/filter.ts";
import { lockTenants } from "../queue/locks.ts";
import { remove } from "../queue/transitions.ts";
import type { Runtime } from "../runtime.ts";
import { scopeKey } from "../stats/counters.ts";
import { foldTallies } from "../stats/fold.ts";
import { deleteSome, rowsPerBatch } from "./delete-some.ts";

/** Erases one batch of a deleted tenant's data, and says whether to call again. */
export async function eraseDeletedTenantsBatch({ db }: Pick<Runtime, "db">): Promise<boolean> {
  const [tenant] = await db.sql<{ id: string }[]>`
    select id from webhooks.tenant where deleted_at is not null and erased_at is null order by deleted_at limit 1`;
  if (!tenant) return false;
  for (const step of steps(db, tenant.id)) {
    if (await step()) return true;
  }
  await db.sql`update webhooks.tenant set name = null, erased_at = webhooks.now() where id = ${tenant.id}`;
  return true;
}

/** Each says whether it found anything. What could make more of a thing goes before that thing. */
function steps(db: Database, tenantId: string): (() => Promise<boolean>)[] {
  const { sql } = db;
  const owned = () => sql`tenant_id = ${tenantId}`;
  const locked = (erase: (tx: Database) => Promise<boolean>) => () =>
    transaction(db, async (tx) => {
      await lockTenants(tx.sql, [tenantId]);
      return erase(tx);
    });
  const rowsOf = (table: string) => locked((tx) => deleteSome(tx.sql, table, owned()));
  const scopes = () => sql`array(
    select webhooks.public_id('ep', id) from webhooks.endpoint where ${owned()}
    union all select ${scopeKey({ tenantId })}::text)`;

  return [
    // Without the tenant's lock, which a running operation takes after its own row's.
    () => deleteSome(sql, "bulk_operation", owned()),
    rowsOf("outbox"),
    locked(
      async (tx) => (await remove(tx.sql, await findDeliveries(tx.sql, { tenantId }, { limit: rowsPerBatch }))) > 0,
    ),
    rowsOf("delivery_attempt"),
    rowsOf("event"),
    // A fold that is under way would otherwise add its roll-ups after they were erased.
    () => foldTallies(db, { waitsItsTurn: true }),
    () => deleteSome(sql, "rollup", sql`scope = any (${scopes()})`),
    // Secrets, subscriptions, lanes and pending alerts go with their endpoint.
    rowsOf("endpoint"),
    rowsOf("api_key"),
    rowsOf("portal_session"),
    rowsOf("console_user"),
    () => deleteSome(sql, "audit_entry", sql`${owned()} and action <> 'tenant.delete'`),
  ];
}
