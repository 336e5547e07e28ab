import type { Sql } from "../db/database.ts";

// Locks are taken in one order: tenants, then lanes, then everything else. A worker that is sending never waits for
// either kind, so an operation that holds them delays only its own tenant.

/**
 * Keeps the router away from a tenant until the transaction ends, and makes it reload the tenant's endpoints and
 * subscriptions afterwards. Call it before changing either.
 */
export async function lockRouting(sql: Sql, tenantId: string): Promise<void> {
  await sql`update webhooks.tenant set routing_version = routing_version + 1 where id = ${tenantId}`;
}

/** Like `lockRouting`, for work on deliveries, which leaves the router's cache valid. */
export async function lockTenants(sql: Sql, tenantIds: string[]): Promise<void> {
  await sql`select from webhooks.tenant where id = any (${tenantIds}::text[]) order by id for no key update`;
}

/**
 * Locks the endpoints' lanes and has a worker look at them after the commit. Call it before changing their queue rows
 * or the endpoints themselves.
 *
 * A worker puts a lane to sleep only while it holds this same lock, and after it has read the queue. So it either sees
 * this transaction's rows or is woken by it.
 */
export async function wakeLanes(sql: Sql, endpointIds: string[]): Promise<void> {
  // Two statements, because the second needs a snapshot from after the wait for the locks.
  await Promise.all([
    sql`select from webhooks.lane where endpoint_id = any (${endpointIds}::uuid[]) order by endpoint_id for no key update`.execute(),
    sql`
      update webhooks.lane set due_at = webhooks.now()
      where endpoint_id = any (${endpointIds}::uuid[]) and (due_at is null or due_at > webhooks.now())`.execute(),
  ]);
}
