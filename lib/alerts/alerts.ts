import type { Sql } from "../db/database.ts";

export type AlertType =
  | "webhooks.endpoint.unhealthy"
  | "webhooks.endpoint.recovered"
  | "webhooks.endpoint.disabled"
  | "webhooks.delivery.dead_letter";

export interface RaisedAlert {
  tenantId: string;
  endpointId: string;
  type: AlertType;
}

/** The first alert of a kind about an endpoint goes at once. Those that follow within this time go as one, after it. */
const quietSeconds = 300;

const alertsPerBatch = 500;

/** Call it in the transaction that makes the alerts true, with their endpoints' lanes locked. */
export async function raiseAlerts(sql: Sql, raised: RaisedAlert[]): Promise<void> {
  // The system tenant's endpoints are the ones that receive alerts: a dead one would be told of its own death for ever.
  const alerts = raised.filter(({ tenantId }) => tenantId !== "system");
  if (alerts.length === 0) return;
  await sql`
    insert into webhooks.pending_alert as pending (endpoint_id, type, occurrences)
    select endpoint_id, type, count(*)
    from unnest(${alerts.map((alert) => alert.endpointId)}::uuid[], ${alerts.map((alert) => alert.type)}::text[])
      as raised (endpoint_id, type)
    group by endpoint_id, type order by endpoint_id, type
    on conflict (endpoint_id, type) do update set occurrences = pending.occurrences + excluded.occurrences`.execute();
}

/**
 * Publishes the alerts that are due as events of the system tenant, and says whether more are waiting. An alert can be
 * minutes old, so it carries the endpoint's state as it is now. A URL can hold a credential, so it gives only the origin.
 */
export async function publishAlerts(sql: Sql): Promise<boolean> {
  const { count } = await sql`
    with due as (
      select * from webhooks.pending_alert where occurrences > 0 and send_at <= webhooks.now()
      order by send_at limit ${alertsPerBatch} for update skip locked
    ), quieted as (
      update webhooks.pending_alert
      set occurrences = 0, send_at = webhooks.now() + make_interval(secs => ${quietSeconds})
      from due where (pending_alert.endpoint_id, pending_alert.type) = (due.endpoint_id, due.type)
    )
    select webhooks.append_event('system', due.type, row_to_json(alert)::text, ordering_key => alert."endpointId")
    from due, lateral (
      select endpoint.tenant_id as "tenantId", webhooks.public_id('ep', endpoint.id) as "endpointId",
        endpoint.name as "endpointName", substring(endpoint.url from '^[a-z]+://[^/]+') as origin,
        endpoint.status, endpoint.disabled_reason as "disabledReason", lane.health,
        lane.streak ->> 'lastErrorCode' as "lastErrorCode", lane.streak -> 'lastHttpStatus' as "lastHttpStatus",
        due.occurrences
      from webhooks.endpoint join webhooks.lane on lane.endpoint_id = endpoint.id
      where endpoint.id = due.endpoint_id
    ) as alert
    order by due.send_at`;
  return count === alertsPerBatch;
}
