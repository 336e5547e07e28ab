import type { Sql } from "../db/database.ts";
import { lockTenants } from "../queue/locks.ts";
import type { DeliveryRef } from "../queue/transitions.ts";
import { type DeliveryFilter, findDeliveries } from "./filter.ts";

/**
 * Locks the tenants of deliveries that a filter found, and returns those that it still finds. The search itself can be
 * long, so it runs with no lock; but a dead letter that someone replayed meanwhile must not be deleted as one.
 */
export async function lockStillMatching(
  sql: Sql,
  found: DeliveryRef[],
  filter: DeliveryFilter,
): Promise<DeliveryRef[]> {
  await lockTenants(sql, [...new Set(found.map((delivery) => delivery.tenantId))]);
  return findDeliveries(sql, { ...filter, ids: found.map((delivery) => delivery.id) });
}
