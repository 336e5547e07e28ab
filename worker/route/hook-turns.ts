import { LRUCache } from "lru-cache";
import type { RoutableEvent } from "../../lib/routing/plan.ts";
import type { TakenEvent } from "./sql.ts";

/** After this, a batch starts on no further hooked event. The one under way is finished, however slow its hook. */
const hookMsPerBatch = 100;
const rememberedTenants = 10_000;

/** Shares out the time that batches give to code hooks, so that slow ones do not hold up other tenants' events. */
export class HookTurns {
  readonly #lastTurns = new LRUCache<string, number>({ max: rememberedTenants });
  readonly #mostEvents = new LRUCache<string, number>({ max: rememberedTenants });
  #turns = 0;

  /** Saves taking from the outbox what would only be put back. */
  mostEventsOf(tenantId: string): number {
    return this.#mostEvents.get(tenantId) ?? Number.POSITIVE_INFINITY;
  }

  /** Orders a batch so that the tenant whose hooks ran longest ago goes first. Each tenant's own order is kept. */
  begin(taken: TakenEvent[]) {
    const lastTurnOf = ({ tenantId }: TakenEvent) => this.#lastTurns.peek(tenantId) ?? 0;
    const admitted = new Set<RoutableEvent>();
    const waitingTenants = new Set<string>();
    let deadline: number | undefined;

    return {
      events: taken.toSorted((a, b) => lastTurnOf(a) - lastTurnOf(b)),

      admits: (event: RoutableEvent, isHooked: boolean): boolean => {
        if (isHooked && performance.now() > (deadline ?? Number.POSITIVE_INFINITY)) waitingTenants.add(event.tenantId);
        if (waitingTenants.has(event.tenantId)) return false;
        if (isHooked) {
          deadline ??= performance.now() + hookMsPerBatch;
          this.#lastTurns.set(event.tenantId, ++this.#turns);
        }
        admitted.add(event);
        return true;
      },

      /** Returns the events that must wait for a later batch. */
      end: (): TakenEvent[] => {
        const counts = new Map([...waitingTenants].map((tenantId) => [tenantId, 0]));
        for (const { tenantId } of admitted) counts.set(tenantId, (counts.get(tenantId) ?? 0) + 1);
        for (const [tenantId, count] of counts) {
          if (waitingTenants.has(tenantId)) this.#mostEvents.set(tenantId, 2 * count + 1);
          else this.#mostEvents.delete(tenantId);
        }
        return taken.filter((event) => !admitted.has(event));
      },
    };
  }
}
