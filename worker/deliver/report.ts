import { type RaisedAlert, raiseAlerts } from "../../lib/alerts/alerts.ts";
import type { Sql } from "../../lib/db/database.ts";
import { countAttempt, countDeadLetter, type EndpointTally } from "../../lib/stats/counters.ts";
import type { Outcome } from "./settle.ts";
import type { Moment, Visit } from "./visit.ts";

/** Which outcomes reached their attempt's row, and which their delivery's. Only those count. */
export interface Written {
  attempts: Set<Outcome>;
  deliveries: Set<Outcome>;
}

/** Adds a tick's statistics and alerts to its transaction. */
export async function report(sql: Sql, visits: Visit[], written: Written, { now, localNow }: Moment): Promise<void> {
  const tallies: EndpointTally[] = [];
  const alerts: RaisedAlert[] = [];

  for (const { lane, settlement } of visits) {
    if (settlement.outcomes.length === 0) continue;
    const tally: EndpointTally = { tenantId: lane.endpoint.tenantId, endpointId: lane.endpoint.id, counters: {} };
    const { tenantId, endpointId, counters } = tally;
    for (const outcome of settlement.outcomes) {
      const { claim, exchange, step, finishedAt } = outcome;
      const sincePublishedMs = now - (localNow - finishedAt) - claim.publishedAt.getTime();
      if (written.attempts.has(outcome)) {
        countAttempt(counters, exchange, sincePublishedMs);
        lane.endpoint.telemetry.noteAttempt(tenantId, endpointId, outcome);
      }
      if (!written.deliveries.has(outcome)) continue;
      lane.endpoint.telemetry.noteDelivery(endpointId, outcome, sincePublishedMs);
      if (step.status !== "dead_letter") continue;
      countDeadLetter(counters);
      if (!claim.isTest) alerts.push({ tenantId, endpointId, type: "webhooks.delivery.dead_letter" });
    }
    tallies.push(tally);
    alerts.push(...settlement.alerts.map((type) => ({ tenantId, endpointId, type })));
  }

  if (tallies.length === 0) return;
  await Promise.all([
    sql`insert into webhooks.tally (entries) values (${JSON.stringify(tallies)})`.execute(),
    raiseAlerts(sql, alerts),
  ]);
}
