import { type RaisedAlert, raiseAlerts } from "../../lib/alerts/alerts.ts";
import type { Sql } from "../../lib/db/database.ts";
import { countAttempt, countDeadLetter, type EndpointTally } from "../../lib/stats/counters.ts";
import { addTally } from "../../lib/stats/tally.ts";
import type { Visit } from "./visit.ts";

/** Adds a tick's statistics and alerts to its transaction. Only what was written counts. */
export async function report(sql: Sql, visits: Visit[]): Promise<void> {
  const tallies: EndpointTally[] = [];
  const alerts: RaisedAlert[] = [];

  for (const visit of visits) {
    const { lane, settlement } = visit;
    if (settlement.outcomes.length === 0) continue;
    const tally: EndpointTally = { tenantId: lane.endpoint.tenantId, endpointId: lane.endpoint.id, counters: {} };
    const { tenantId, endpointId, counters } = tally;
    for (const outcome of settlement.outcomes) {
      if (outcome.hasAttempt) countAttempt(counters, outcome.exchange, visit.sincePublishedMs(outcome));
      if (outcome.step.status !== "dead_letter" || !outcome.movesDelivery) continue;
      countDeadLetter(counters);
      if (!outcome.claim.isTest) alerts.push({ tenantId, endpointId, type: "webhooks.delivery.dead_letter" });
    }
    tallies.push(tally);
    alerts.push(...settlement.alerts.map((type) => ({ tenantId, endpointId, type })));
  }

  if (tallies.length === 0) return;
  await Promise.all([addTally(sql, tallies), raiseAlerts(sql, alerts)]);
}
