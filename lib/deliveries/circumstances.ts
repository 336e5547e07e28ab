import { attemptOutcome } from "../attempts/attempt.ts";
import type { Sql } from "../db/database.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import type { Streak } from "../policy/health.ts";
import type { Pace } from "../policy/pace.ts";

/** Everything that decides when an unfinished delivery is sent. */
export interface Circumstances extends Pick<EndpointRow, "kind" | "rateLimit"> {
  now: Date;
  /** Null while it waits its turn. */
  dueAt: Date | null;
  isUrgent: boolean;
  isInFlight: boolean;
  endpointStatus: EndpointRow["status"];
  streak: Streak | null;
  pace: Pace | null;
  lacksSecret: boolean;
  isSendingPaused: boolean;
  hasWorker: boolean;
}

/** Expects `queue` in scope. */
export function nextAttemptAt(sql: Sql) {
  return sql`case when queue.due_at = '-infinity' then webhooks.now() else queue.due_at end`;
}

/** Undefined for a delivery that is finished. */
export async function readCircumstances(sql: Sql, deliveryId: string): Promise<Circumstances | undefined> {
  const [circumstances] = await sql<Circumstances[]>`
    select webhooks.now() as now, ${nextAttemptAt(sql)} as due_at, (queue.due_at = '-infinity') is true as is_urgent,
      exists (
        select from webhooks.delivery_attempt attempt
        where delivery_id = queue.delivery_id and ${attemptOutcome(sql)} = 'in_flight') as is_in_flight,
      endpoint.status as endpoint_status, endpoint.kind, endpoint.rate_limit, lane.streak, lane.pace, lane.lacks_secret,
      (select sending_paused_at is not null from webhooks.instance) as is_sending_paused,
      exists (select from webhooks.worker where expires_at > now()) as has_worker
    from webhooks.queue
    join webhooks.endpoint on endpoint.id = queue.endpoint_id
    join webhooks.lane on lane.endpoint_id = queue.endpoint_id
    where queue.delivery_id = ${deliveryId}::uuid`;
  return circumstances;
}
