import type { HeldLane } from "./held-lane.ts";

/**
 * Divides a worker's concurrent requests, as they stand at one moment. Of the slots that other tenants leave, a tenant
 * gets up to a third, shared evenly among its busy endpoints. Beyond that, and up to two thirds, each of its endpoints
 * still gets one, so that hanging endpoints shut out neither other tenants nor their own tenant's healthy ones.
 */
export class Slots {
  #free: number;
  readonly #tenants = new Map<string, { used: number; lanes: number }>();

  constructor(total: number, lanes: Iterable<HeldLane>) {
    this.#free = total;
    for (const lane of lanes) this.add(lane);
  }

  add(lane: HeldLane): void {
    const tenant = this.#tenant(lane);
    tenant.lanes++;
    tenant.used += held(lane);
    this.#free -= held(lane);
  }

  /** Few enough that one tenant cannot go far past its part in a single step. */
  get roomForLanes(): number {
    return Math.max(Math.ceil(this.#free / 3), 0);
  }

  /** Those who may not take up another lane. */
  get crowdedTenants(): string[] {
    return [...this.#tenants].filter(([, { used }]) => used >= 2 * this.#free).map(([tenantId]) => tenantId);
  }

  /** Sets aside up to `wanted` slots for the lane, in place of those that it has. */
  grant(lane: HeldLane, wanted: number): number {
    const tenant = this.#tenant(lane);
    const budget = (this.#free + tenant.used) / 3;
    const granted = Math.max(Math.floor(Math.min(wanted, budget / tenant.lanes, budget - tenant.used + held(lane))), 1);
    const change = Math.max(granted, lane.sending) - held(lane);
    tenant.used += change;
    this.#free -= change;
    return granted;
  }

  #tenant({ endpoint }: HeldLane) {
    const tenant = this.#tenants.get(endpoint.tenantId) ?? { used: 0, lanes: 0 };
    this.#tenants.set(endpoint.tenantId, tenant);
    return tenant;
  }
}

function held(lane: HeldLane): number {
  return Math.max(Math.min(lane.slots, lane.load), lane.sending, 1);
}
