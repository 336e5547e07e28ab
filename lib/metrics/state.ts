import { onlyRow, type Sql } from "../db/database.ts";
import { type Samples, series } from "./exposition.ts";

export interface InstanceState {
  disabledEndpoints: number;
  unhealthyEndpoints: number;
  activeSubscriptions: number;
  workers: number;
  isSendingPaused: boolean;
  unroutedEvents: number;
  unroutedSeconds: number;
  unfinishedDeliveries: number;
  unfinishedSeconds: number;
  /** How long a lane has been due with no worker. Unlike `unfinishedSeconds`, no receiver can cause this. */
  unattendedSeconds: number;
}

export async function readState(sql: Sql): Promise<InstanceState> {
  const secondsSince = (time: ReturnType<Sql>) =>
    sql`greatest(extract(epoch from webhooks.now() - (${time})), 0)::float8`;
  return onlyRow(
    await sql<InstanceState[]>`
      select
        (select count(*)::int from webhooks.endpoint where status = 'disabled' and deleted_at is null)
          as disabled_endpoints,
        (select count(*)::int from webhooks.lane join webhooks.endpoint on id = endpoint_id
          where health <> 'healthy' and status <> 'disabled' and deleted_at is null) as unhealthy_endpoints,
        (select count(*)::int from webhooks.subscription where active) as active_subscriptions,
        (select count(*)::int from webhooks.worker where expires_at > now()) as workers,
        exists (select from webhooks.instance where sending_paused_at is not null) as is_sending_paused,
        (select count(*)::float8 from webhooks.outbox) as unrouted_events,
        ${secondsSince(sql`
          select created_at from webhooks.event
          where id = (select event_id from webhooks.outbox order by position limit 1)`)} as unrouted_seconds,
        (select count(*)::float8 from webhooks.queue) as unfinished_deliveries,
        ${secondsSince(sql`
          select created_at from webhooks.delivery
          where id = (select delivery_id from webhooks.queue order by delivery_id limit 1)`)} as unfinished_seconds,
        ${secondsSince(sql`select min(due_at) from webhooks.lane where worker_id is null and isfinite(due_at)`)}
          as unattended_seconds`,
  );
}

export function gaugesOf(state: InstanceState): Samples {
  return new Map([
    [series("webhook_disabled_endpoints_total"), state.disabledEndpoints],
    [series("webhook_active_subscriptions_total"), state.activeSubscriptions],
    [series("webhook_unhealthy_endpoints"), state.unhealthyEndpoints],
    [series("webhook_workers"), state.workers],
    [series("webhook_sending_paused"), Number(state.isSendingPaused)],
    [series("webhook_backlog_size", { stage: "unrouted" }), state.unroutedEvents],
    [series("webhook_backlog_size", { stage: "unfinished" }), state.unfinishedDeliveries],
    [series("webhook_backlog_age_seconds", { stage: "unrouted" }), state.unroutedSeconds],
    [series("webhook_backlog_age_seconds", { stage: "unfinished" }), state.unfinishedSeconds],
    [series("webhook_backlog_age_seconds", { stage: "unattended" }), state.unattendedSeconds],
  ]);
}
