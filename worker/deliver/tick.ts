import type { Sql } from "../../lib/db/database.ts";
import { promoteHeads } from "../../lib/queue/order.ts";
import { makeRetriesDue } from "../../lib/queue/restart.ts";
import type { HeldLane } from "./held-lane.ts";
import { report } from "./report.ts";
import type { Slots } from "./slots.ts";
import { type ClaimRequest, claimDue, claimProbes, loadContents, withdrawClaims } from "./sql/claim.ts";
import { disableEndpoint, saveLanes } from "./sql/lanes.ts";
import { recordAfterCancel, recordOutcomes } from "./sql/record.ts";
import type { Visit } from "./visit.ts";

/** Bounds how long a tick takes, and with it how long a newly due lane waits for the next. */
const prefetchPerTick = 2048;

/** The bodies that a worker holds at once, beyond small ones. */
const maxHeldBytes = 48 * 1024 * 1024;

interface Tick {
  workerId: string;
  visits: Visit[];
  slots: Slots;
  heldLanes: Iterable<HeldLane>;
}

/**
 * The writes of one tick, in two round trips, with the lanes locked: record what finished, then claim what can start,
 * then save the lanes. Statements that are awaited together are pipelined, and run in the order given.
 */
export async function recordAndClaim(sql: Sql, { workerId, visits, slots, heldLanes }: Tick): Promise<void> {
  const outcomes = visits.flatMap((visit) => visit.settlement.outcomes);
  const freeBytes = Math.max(maxHeldBytes - heldBytes(heldLanes), 0);
  const { askers, requests } = gatherRequests(visits, slots, freeBytes);

  const [, , , , due, probes] = await Promise.all([
    recordOutcomes(sql, outcomes),
    withdrawClaims(sql, visits.flatMap(unstartedClaims)),
    promoteHeads(sql, visits.flatMap(finishedKeys)),
    makeRetriesDue(sql, visits.filter(hasRecovered).map(endpointIdOf)),
    requests.length > 0 ? claimDue(sql, requests, freeBytes) : [],
    claimProbes(sql, requests),
  ]);
  const claims = [...due, ...probes];
  for (const claim of claims) askers[claim.request]?.claimed.push(claim);

  await Promise.all([
    loadContents(sql, claims),
    ...outcomes.filter((outcome) => !outcome.movesDelivery).map((outcome) => recordAfterCancel(sql, outcome)),
    ...visits.map(({ lane, settlement: { disabledFor } }) => {
      return disabledFor && disableEndpoint(sql, lane.endpoint.id, disabledFor);
    }),
    saveLanes(sql, workerId, visits.map(laneUpdate)),
    report(sql, visits),
  ]);
}

/** Each lane may ask for an even part. Half of the free bytes are left for lanes that come later. */
function gatherRequests(visits: Visit[], slots: Slots, freeBytes: number) {
  const part = { count: Math.ceil(prefetchPerTick / visits.length), bytes: Math.floor(freeBytes / 2 / visits.length) };
  const askers: Visit[] = [];
  const requests: ClaimRequest[] = [];
  for (const visit of visits) {
    const request = visit.request(slots.grant(visit.lane, visit.concurrency), part);
    if (!request) continue;
    askers.push(visit);
    requests.push(request);
  }
  return { askers, requests };
}

function heldBytes(lanes: Iterable<HeldLane>): number {
  let bytes = 0;
  for (const lane of lanes) for (const claim of lane.claims) bytes += claim.bodyBytes;
  return bytes;
}

const endpointIdOf = (visit: Visit) => visit.lane.endpoint.id;
const unstartedClaims = (visit: Visit) => visit.unstarted;
const laneUpdate = (visit: Visit) => visit.update();
const hasRecovered = (visit: Visit) => visit.settlement.alerts.includes("webhooks.endpoint.recovered");

function finishedKeys(visit: Visit) {
  return visit.settlement.outcomes
    .filter(({ claim, step }) => claim.orderingKey !== null && step.status !== "retrying")
    .map(({ claim }) => ({ endpointId: endpointIdOf(visit), orderingKey: claim.orderingKey }));
}
