/** Below this rate a worker has time to route each event as it comes. */
const busyEventsPerSecond = 1500;
const gatherMs = 40;
const windowMs = 200;

/**
 * A batch costs nearly as much for one delivery to an endpoint as for five. So under heavy traffic the router lets
 * events gather, which leaves the processor and the database to the publishers.
 */
export class Gathering {
  #windowStart = 0;
  #events = 0;
  #isBusy = false;

  /** How long to wait for the next batch, after one of `events` that ended at `now`, in milliseconds. */
  waitAfter(events: number, now: number): number {
    this.#events += events;
    const elapsedMs = now - this.#windowStart;
    // Slow to believe in a rush, and quick to see its end.
    if (elapsedMs >= (this.#isBusy ? gatherMs : windowMs)) {
      this.#isBusy = (this.#events / elapsedMs) * 1000 >= busyEventsPerSecond;
      this.#windowStart = now;
      this.#events = 0;
    }
    return this.#isBusy ? gatherMs : 0;
  }
}
