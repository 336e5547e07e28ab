import { setTimeout as sleep } from "node:timers/promises";
import type { Pool, Sql } from "../../lib/db/database.ts";
import type { Runtime } from "../../lib/runtime.ts";
import type { Lease } from "../lease.ts";
import type { Telemetry } from "../telemetry.ts";
import { Balancer } from "./balancer.ts";
import { EndpointCache } from "./endpoints.ts";
import { HeldLane } from "./held-lane.ts";
import { Pump } from "./pump.ts";
import type { Transports } from "./request.ts";
import { Slots } from "./slots.ts";
import { lockLanes, ownLanes, readInstance, wakeOwnLanes } from "./sql/lanes.ts";
import { recordAndClaim } from "./tick.ts";
import { Visit } from "./visit.ts";

const newLanesPerTick = 512;
const reconcileEveryMs = 1000;

interface DispatcherOptions {
  runtime: Runtime;
  sql: Pool;
  lease: Lease;
  transports: Transports;
  telemetry: Telemetry;
  /** A request has ended, so a tick is needed. */
  onResult(): void;
}

/**
 * Holds the lanes that have attempts under way. Requests start and end between ticks, each on its own; a tick is one
 * transaction that records all that ended and claims what can start next.
 */
export class Dispatcher {
  readonly #lanes = new Map<string, HeldLane>();
  readonly #balancer = new Balancer();
  readonly #endpoints: EndpointCache;
  readonly #pump: Pump;
  #leaseId: string;
  #reconciledAt = performance.now();
  #isInDoubt = false;
  #isDraining = false;

  constructor(private readonly options: DispatcherOptions) {
    const { runtime, transports, telemetry, lease, onResult } = options;
    this.#leaseId = lease.id;
    this.#endpoints = new EndpointCache(runtime, transports, telemetry);
    this.#pump = new Pump({
      mayStart: () => lease.isValid() && lease.id === this.#leaseId && !this.#isDraining,
      onFinish: onResult,
    });
  }

  get isBusy(): boolean {
    return this.#lanes.size > 0;
  }

  /** Whether a lane has results to record, or claims that waited too long for a slot. */
  get needsTick(): boolean {
    return this.#lanesToVisit().length > 0;
  }

  /** From now on nothing starts, and each lane is freed as its last request ends. */
  drain(): void {
    this.#isDraining = true;
    for (const lane of this.#lanes.values()) lane.isLeaving = true;
  }

  /** Says whether another tick is needed at once. */
  async tick(): Promise<boolean> {
    const { sql, lease, runtime } = this.options;
    await this.#reconcile();

    const slots = new Slots(runtime.settings.workerConcurrency, this.#lanes.values());
    const isCrowded = slots.roomForLanes === 0 || slots.crowdedTenants.length > 0;
    const visits: Visit[] = [];
    const askedAt = performance.now();
    try {
      if (await sql.begin((tx) => this.#visitLanes(tx, slots, visits))) lease.confirm(askedAt);
      else this.#forgetLanes(() => true);
    } catch (error) {
      for (const visit of visits) visit.rollBack();
      this.#isInDoubt = true;
      throw error;
    }

    for (const visit of visits) this.#finishVisit(visit);
    // What is due is locked by someone else, or has no room here.
    if (visits.length === 0) await sleep(isCrowded ? 20 : 1);
    return this.needsTick || visits.length >= newLanesPerTick;
  }

  /** False if the lease is lost. */
  async #visitLanes(sql: Sql, slots: Slots, visits: Visit[]): Promise<boolean> {
    const { lease, runtime } = this.options;
    const workerId = this.#leaseId;
    const [isLeased, rows, instance] = await Promise.all([
      lease.extend(sql, workerId),
      lockLanes(sql, {
        workerId,
        wanted: this.#lanesToVisit(),
        room: this.#isDraining ? 0 : Math.min(slots.roomForLanes, newLanesPerTick),
        exceptTenants: slots.crowdedTenants,
        exceptLanes: this.#balancer.leftForOthers(),
      }),
      readInstance(sql),
    ]);
    if (!isLeased || rows.length === 0) return isLeased;

    const moment = {
      ...instance,
      now: instance.now.getTime(),
      localNow: performance.now(),
      rules: runtime.settings.health,
    };
    const endpoints = await this.#endpoints.current(sql, rows, moment.now);
    for (const row of rows) {
      const endpoint = endpoints.get(row.endpointId);
      if (!endpoint) continue;
      const lane = this.#lanes.get(row.endpointId) ?? new HeldLane(endpoint);
      if (!this.#lanes.has(row.endpointId)) slots.add(lane);
      lane.endpoint = endpoint;
      lane.isLeaving ||= this.#isDraining;
      visits.push(new Visit(lane, row, moment));
    }
    await recordAndClaim(sql, { workerId, visits, slots, heldLanes: this.#lanes.values() });
    return true;
  }

  #finishVisit(visit: Visit): void {
    const { lane } = visit;
    const endpointId = lane.endpoint.id;
    visit.commit();
    this.options.telemetry.noteVisit(visit);
    if (lane.claims.length > 0) {
      this.#lanes.set(endpointId, lane);
      this.#pump.offer(lane);
    } else {
      this.#lanes.delete(endpointId);
      this.#balancer.noteFreed(lane);
    }
  }

  #lanesToVisit(): string[] {
    const now = performance.now();
    return [...this.#lanes.values()].filter((lane) => lane.needsVisit(now)).map((lane) => lane.endpoint.id);
  }

  /** Makes memory agree with the database, where a lease can be lost, a commit go unanswered, or a lane be erased. */
  async #reconcile(): Promise<void> {
    const { sql, lease, runtime } = this.options;
    if (lease.id !== this.#leaseId) {
      runtime.log.warn("The lease ran out, and other workers have taken over its lanes");
      this.#forgetLanes(() => true);
      this.#leaseId = lease.id;
    }
    if (this.#isInDoubt) {
      await sql.begin(async (tx) => {
        // This waits for the doubtful transaction, which locked the same row, to end.
        await lease.extend(tx, this.#leaseId);
        await wakeOwnLanes(tx, this.#leaseId);
      });
    } else if (!this.isBusy || performance.now() - this.#reconciledAt < reconcileEveryMs) {
      return;
    }
    const own = await ownLanes(sql, this.#leaseId);
    this.#forgetLanes((endpointId) => !own.has(endpointId));
    await this.#balancer.shedExcess(sql, this.#lanes);
    this.#isInDoubt = false;
    this.#reconciledAt = performance.now();
  }

  #forgetLanes(isLost: (endpointId: string) => boolean): void {
    for (const [endpointId, lane] of this.#lanes) {
      if (!isLost(endpointId)) continue;
      lane.takeUnstarted(() => false);
      this.#lanes.delete(endpointId);
    }
  }
}
