import type { HeldLane } from "./held-lane.ts";

/**
 * Starting every request at once would open a socket for each, and keep the event loop from the database's replies
 * for tens of milliseconds. With this many a turn, a fast receiver is served over a few hundred warm connections.
 */
const startsPerTurn = 128;

interface PumpOptions {
  mayStart(): boolean;
  onFinish(lane: HeldLane): void;
}

/** Starts claimed attempts, a lane at a time in rotation, and refills a slot as soon as its request ends. */
export class Pump {
  readonly #ready = new Set<HeldLane>();
  #isScheduled = false;

  constructor(private readonly options: PumpOptions) {}

  offer(lane: HeldLane): void {
    this.#ready.add(lane);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => this.#turn());
  }

  #turn(): void {
    const now = performance.now();
    if (!this.options.mayStart()) this.#ready.clear();
    let started = 0;
    // A set also iterates over what is added meanwhile, so a lane that is added again goes to the back.
    for (const lane of this.#ready) {
      if (started === startsPerTurn) {
        setImmediate(() => this.#turn());
        return;
      }
      this.#ready.delete(lane);
      if (!this.#startNext(lane, now)) continue;
      started++;
      this.#ready.add(lane);
    }
    this.#isScheduled = false;
  }

  #startNext(lane: HeldLane, now: number): boolean {
    const { requester } = lane.endpoint;
    const claim = requester && lane.start(now);
    if (!claim) return false;
    void requester(claim).then((result) => {
      lane.finish(result);
      this.offer(lane);
      this.options.onFinish(lane);
    });
    return true;
  }
}
