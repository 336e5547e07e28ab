import { type Figures, type Measure, startingFrom } from "./harness/stage.ts";
import { bulkReplay, latencyDuring, purge } from "./measures/chores.ts";
import { ceiling, drain } from "./measures/drain.ts";
import { requestToReceipt, sustainedRate } from "./measures/end-to-end.ts";
import { idle } from "./measures/idle.ts";
import { inbound } from "./measures/inbound.ts";
import { latency, type Neighbour } from "./measures/latency.ts";
import { nameWorstReads, reads } from "./measures/reads.ts";
import { restPublish, startBareApi, startHookwellApi } from "./measures/rest-publish.ts";
import { statements } from "./measures/statements.ts";
import { byHand, transactions, withEmit, withFire } from "./measures/transactions.ts";
import { bulkStatement, tableWrites } from "./measures/watched-table.ts";
import { joining, scaledOut, slotsPerWorker } from "./measures/workers.ts";
import { startBaseline } from "./senders/baseline.ts";
import { startHookwell } from "./senders/hookwell.ts";
import { startWithUnmatched } from "./senders/unmatched.ts";
import { startHookwellService } from "./services/hookwell.ts";
import { runningPeers } from "./services/peers.ts";
import { historyOf } from "./traffic/history.ts";
import { measured, type Workload } from "./traffic/workload.ts";

export interface Scenario {
  title: string;
  workload: Workload;
  /** Each of `ours` is compared with each of `references`. The measures of a list each get a stage of their own. */
  ours: Record<string, Measure | Measure[]>;
  references?: Record<string, Measure | Measure[]>;
  /** Lines below the table, given each contender's medians. */
  remarks?(medians: Figures[]): string[];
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

/** Every scenario by name. `events` replaces each one's own count, and that of its neighbour, and a small one shortens a history. */
export function createScenarios(events?: number): Record<string, Scenario> {
  const traffic = (changes: Partial<Workload> = {}): Workload => ({
    ...standardTraffic,
    ...changes,
    ...(events && { events }),
  });
  const standard = traffic();
  const steady = traffic({ events: 20_000 });
  const counted = traffic({ events: 20_000 });
  const slotBound = traffic({ events: 4000, tenants: 200, reply: 200 });
  const joined = traffic({ ...slotBound, events: 20_000 });
  const slow = traffic({ events: 60_000, tenants: 200, reply: 200, limits: { maxConcurrency: 4 } });

  const backlog = (title: string, workload: Workload): Scenario => ({
    title,
    workload,
    ours: { Hookwell: drain(startHookwell, workload) },
    references: { baseline: drain(startBaseline, workload) },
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
  const scale = Math.min(standard.events / standardTraffic.events, 1);
  const history = (deliveries: number) => historyOf(Math.ceil(deliveries * scale));
  const during = (title: string, chore: typeof purge): Scenario => ({
    title: `1,000 events/s during ${title}`,
    workload: steady,
    ours: { Hookwell: startingFrom(history(1_000_000), latencyDuring(chore, steady)) },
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
    drain: {
      title: "A backlog for 100 endpoints",
      workload: standard,
      ours: { Hookwell: [drain(startHookwell, standard), statements(startHookwell, counted)] },
      references: {
        baseline: [drain(startBaseline, standard), statements(startBaseline, counted)],
        ceiling: ceiling(standard),
      },
    },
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
    unmatched: {
      title: "A backlog beside 10,000 subscriptions that do not match",
      workload: standard,
      ours: { "10,000": drain(startWithUnmatched(10_000), standard) },
      references: { none: drain(startHookwell, standard) },
    },
    workers: {
      title: `Workers of ${slotsPerWorker} slots and receivers that answer in 200 ms, with this backlog for each worker`,
      workload: slotBound,
      ours: { "4 workers": scaledOut(4, slotBound), "2 workers": scaledOut(2, slotBound) },
      references: { "1 worker": scaledOut(1, slotBound) },
    },
    "worker-joins": {
      title: "A second worker joins a busy one",
      workload: joined,
      ours: { Hookwell: joining(joined) },
    },
    history: {
      title: "A backlog on top of 5 million finished deliveries",
      workload: standard,
      ours: { "with history": startingFrom(history(5_000_000), drain(startHookwell, standard)) },
      references: { empty: drain(startHookwell, standard) },
    },
    "history-reads": {
      title: "The p95 in ms of each read, by the finished deliveries in history",
      workload: { ...standard, events: Math.ceil(5_000_000 * scale) },
      ours: { "5 million": startingFrom(history(5_000_000), reads, { onlyReads: true }) },
      references: { "500,000": startingFrom(history(500_000), reads, { onlyReads: true }) },
      remarks: ([long = {}, short]) => nameWorstReads(long, short),
    },
    purge: during("the purge of a million deliveries", purge),
    "bulk-replay": during("the replay of a million deliveries", bulkReplay),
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
    "bulk-statement": {
      title: "One statement that inserts a row for each event into a watched table",
      workload: standard,
      ours: { "all the rows": bulkStatement(standard) },
      references: { "a third": bulkStatement({ ...standard, events: Math.ceil(standard.events / 3) }) },
    },
    idle: {
      title: "An idle worker",
      workload: { ...standard, events: 1 },
      ours: { Hookwell: idle(startHookwell, standard) },
    },
  };
}
