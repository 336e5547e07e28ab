import type { Measure } from "./harness/stage.ts";
import { ceiling, drain } from "./measures/drain.ts";
import { requestToReceipt, sustainedRate } from "./measures/end-to-end.ts";
import { idle } from "./measures/idle.ts";
import { inbound } from "./measures/inbound.ts";
import { latency, type Neighbour } from "./measures/latency.ts";
import { restPublish, startBareApi, startHookwellApi } from "./measures/rest-publish.ts";
import { byHand, transactions, withEmit, withFire } from "./measures/transactions.ts";
import { tableWrites } from "./measures/watched-table.ts";
import { startBaseline } from "./senders/baseline.ts";
import { startHookwell } from "./senders/hookwell.ts";
import { startHookwellService } from "./services/hookwell.ts";
import { runningPeers } from "./services/peers.ts";
import { measured, type Workload } from "./traffic/workload.ts";

export interface Scenario {
  title: string;
  workload: Workload;
  /** Each of `ours` is compared with each of `references`. */
  ours: Record<string, Measure>;
  references?: Record<string, Measure>;
}

const standardTraffic: Workload = {
  name: measured,
  events: 100_000,
  eventBytes: 1000,
  tenants: 100,
  endpointsPerTenant: 1,
  reply: 0,
};

export const defaultScenarios = ["drain", "latency"];

/** Every scenario by name. `events` replaces each one's own count, and that of its neighbour. */
export function createScenarios(events?: number): Record<string, Scenario> {
  const traffic = (changes: Partial<Workload> = {}): Workload => ({
    ...standardTraffic,
    ...changes,
    ...(events && { events }),
  });
  const standard = traffic();
  const steady = traffic({ events: 20_000 });
  const slow = traffic({ events: 60_000, tenants: 200, reply: 200, limits: { maxConcurrency: 4 } });

  const backlog = (title: string, workload: Workload, more: Scenario["references"] = {}): Scenario => ({
    title,
    workload,
    ours: { Hookwell: drain(startHookwell, workload) },
    references: { baseline: drain(startBaseline, workload), ...more },
  });
  const beside = (title: string, arrives: Neighbour["arrives"], changes: Partial<Workload>): Scenario => ({
    title: `1,000 events/s beside ${title}`,
    workload: steady,
    ours: {
      Hookwell: latency(startHookwell, steady, {
        arrives,
        workload: traffic({ name: "neighbour", tenants: 1, ...changes }),
      }),
    },
  });
  const againstPeers = (title: string, measure: typeof sustainedRate, workload: Workload): Scenario => ({
    title,
    workload,
    ours: { Hookwell: measure(startHookwellService, workload) },
    references: Object.fromEntries(runningPeers().map(([name, start]) => [name, measure(start, workload)])),
  });

  return {
    peers: againstPeers("From the first publish to the last receipt", sustainedRate, traffic({ events: 30_000 })),
    "peers-latency": againstPeers("Publish to receipt at 200 events/s", requestToReceipt, traffic({ events: 3000 })),
    drain: backlog("A backlog for 100 endpoints", standard, { ceiling: ceiling(standard) }),
    latency: {
      title: "Commit to receipt at 1,000 events/s",
      workload: steady,
      ours: { Hookwell: latency(startHookwell, steady) },
      references: { baseline: latency(startBaseline, steady) },
    },
    "one-endpoint": backlog("A backlog for one endpoint", traffic({ tenants: 1 })),
    "many-endpoints": backlog("A backlog for 10,000 endpoints", traffic({ tenants: 10_000 })),
    "fan-out": backlog("Each event to 100 endpoints", traffic({ events: 1000, tenants: 1, endpointsPerTenant: 100 })),
    tls: backlog("A backlog over TLS", traffic({ tls: true })),
    shaping: backlog("A backlog that is filtered and shaped", traffic({ filteredAndShaped: true })),
    ordering: backlog("A backlog ordered by 10,000 keys", traffic({ orderingKeys: 10_000 })),
    "large-events": backlog("A backlog of 256 KB events", traffic({ events: 4000, eventBytes: 256_000 })),
    "slow-receivers": {
      title: "200 endpoints that answer in 200 ms, 4 at a time, which allows 4,000 deliveries/s",
      workload: slow,
      ours: { Hookwell: drain(startHookwell, slow) },
    },
    "neighbour-backlog": beside("a backlog behind a rate limit", "before", {
      events: 1_000_000,
      eventBytes: 200,
      limits: { rateLimit: { limit: 1, periodSeconds: 1 } },
    }),
    "neighbour-hanging": beside("200 endpoints that never answer", "during", {
      events: 100,
      endpointsPerTenant: 200,
      reply: "never",
    }),
    "neighbour-burst": beside("a burst of events", "during", { events: 200_000 }),
    "rest-publish": {
      title: "Publishing over REST on 64 connections",
      workload: standard,
      ours: { Hookwell: restPublish(startHookwellApi, standard) },
      references: { "bare handler": restPublish(startBareApi, standard) },
    },
    inbound: {
      title: "Taking signed inbound webhooks on 64 connections",
      workload: standard,
      ours: { inbound: inbound(standard) },
      references: { "REST publishing": restPublish(startHookwellApi, standard) },
    },
    transactions: {
      title: "Publishing in the transactions of 32 writers",
      workload: standard,
      ours: { emit: transactions(withEmit, standard), fire: transactions(withFire, standard) },
      references: { "by hand": transactions(byHand, standard) },
    },
    "watched-table": {
      title: "32 writers that insert one row per transaction",
      workload: standard,
      ours: { watched: tableWrites("watched", standard) },
      references: { unwatched: tableWrites("unwatched", standard) },
    },
    idle: {
      title: "An idle worker",
      workload: { ...standard, events: 1 },
      ours: { Hookwell: idle(startHookwell, standard) },
    },
  };
}
