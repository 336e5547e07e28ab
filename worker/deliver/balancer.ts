import type { Sql } from "../../lib/db/database.ts";
import type { HeldLane } from "./held-lane.ts";
import { fairShare } from "./sql/lanes.ts";

/** Enough for an idle worker to notice a freed lane and start its job. After that, anyone may have it. */
const headStartMs = 400;

/** A lane with a backlog is never idle and so never freed. This hands on those beyond a worker's share. */
export class Balancer {
  readonly #handedOn = new Map<string, number>();

  async shedExcess(sql: Sql, lanes: ReadonlyMap<string, HeldLane>): Promise<void> {
    const share = await fairShare(sql);
    const staying = [...lanes.values()].filter((lane) => !lane.isLeaving);
    const excess = Math.max(staying.length - share, 0);
    for (const lane of staying.filter((lane) => lane.hasBacklog).slice(0, excess)) lane.isLeaving = true;
  }

  noteFreed(lane: HeldLane): void {
    if (lane.isLeaving) this.#handedOn.set(lane.endpoint.id, performance.now());
  }

  /** Lanes that this worker should not take straight back. */
  leftForOthers(): string[] {
    for (const [endpointId, freedAt] of this.#handedOn) {
      if (performance.now() - freedAt > headStartMs) this.#handedOn.delete(endpointId);
    }
    return [...this.#handedOn.keys()];
  }
}
