import type { Sql } from "../db/database.ts";
import { initialRamp } from "../policy/pace.ts";

/** After an outage, nothing should wait out the hours that its schedule had reached. The caller holds the lanes. */
export async function makeRetriesDue(sql: Sql, endpointIds: string[]): Promise<void> {
  if (endpointIds.length === 0) return;
  await sql`
    update webhooks.queue set due_at = webhooks.now()
    where endpoint_id = any (${endpointIds}::uuid[]) and due_at > webhooks.now()`.execute();
}

/** Forgets an endpoint's ill health, and has its backlog drain at a rising pace. The caller holds the lane. */
export async function restartLane(sql: Sql, endpointId: string): Promise<void> {
  await sql`
    update webhooks.lane set
      health = 'healthy',
      streak = null,
      pace = case when exists (select from webhooks.queue where endpoint_id = ${endpointId})
        then coalesce(pace, '{}') - 'notBefore' || jsonb_build_object('ramp', ${initialRamp}::int) else pace end
    where endpoint_id = ${endpointId}`;
  await makeRetriesDue(sql, [endpointId]);
}

/** Keeps the time since `heldSince` from counting towards the end of a run of 429 replies. The caller holds the lanes. */
export async function discountHeldTime(sql: Sql, endpointIds: string[], heldSince: Date): Promise<void> {
  await sql`
    update webhooks.queue
    set throttled_since = throttled_since + (webhooks.now() - greatest(throttled_since, ${heldSince}::timestamptz))
    where endpoint_id = any (${endpointIds}::uuid[]) and throttled_since is not null`;
}
