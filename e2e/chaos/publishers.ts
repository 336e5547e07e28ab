import { setTimeout as sleep } from "node:timers/promises";
import type { Publication } from "./checker/evidence.ts";
import type { Door, Draft } from "./doors.ts";
import { Random } from "./random.ts";
import { kinds } from "./receivers.ts";

const publishersPerDoor = 3;
const orderingKeys = 100;
const rollbackShare = 0.1;
const rollback = new Error("Rolled back on purpose.");

const tenantsByShare = Object.entries(kinds).flatMap(([tenant, { share }]) => Array<string>(share).fill(tenant));

/** Keeps every door busy, at up to `rate` events a second in all, and writes down what each publisher was told. */
export class Publishers {
  readonly publications: Publication[] = [];
  acknowledged = 0;
  readonly #running: Promise<unknown>;
  #serial = 0;
  #isStopping = false;

  constructor(doors: Record<string, Door>, { seed, rate }: { seed: number; rate: number }, mayReach: () => number) {
    // Each publisher calls equally often, and its calls carry half of its door's most.
    const eventsPerRound = Object.values(doors).reduce((sum, door) => sum + (door.maxEvents + 1) / 2, 0);
    const roundMs = (1000 * eventsPerRound * publishersPerDoor) / rate;
    this.#running = Promise.all(
      Object.entries(doors).flatMap(([name, door]) =>
        Array.from({ length: publishersPerDoor }, async (_, index) => {
          const random = new Random(seed, name, index);
          while (!this.#isStopping) {
            if (this.acknowledged >= mayReach()) await sleep(100);
            else await Promise.all([sleep(random.between(0, 2 * roundMs)), this.#publish(name, door, random)]);
          }
        }),
      ),
    );
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#running;
  }

  async #publish(name: string, door: Door, random: Random): Promise<void> {
    const tenant = random.pick(tenantsByShare);
    const drafts = Array.from({ length: random.between(1, door.maxEvents) }, () => ({
      serial: this.#serial++,
      tenant,
      orderingKey: door.takesOrderingKey ? `key-${random.between(1, orderingKeys)}` : undefined,
    })) as [Draft, ...Draft[]];
    const rollsBack = door.canRollBack && random.fraction() < rollbackShare;
    // Transactions that stay open for a moment commit out of the order of their ids.
    const openForMs = random.between(0, 30);

    const startedAt = Date.now();
    const ids = await door
      .publish(drafts, async () => {
        await sleep(openForMs);
        if (rollsBack) throw rollback;
      })
      .catch(() => undefined);
    const outcome = ids ? "acknowledged" : rollsBack ? "rolled back" : "unanswered";
    if (ids) this.acknowledged += drafts.length;
    for (const [index, draft] of drafts.entries()) {
      this.publications.push({ ...draft, door: name, startedAt, endedAt: Date.now(), outcome, eventId: ids?.[index] });
    }
  }
}
