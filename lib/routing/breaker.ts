const timeoutsToOpen = 3;
const openMs = 10_000;

/** A time limit bounds one call of a user's code or schema. This keeps a backlog from paying it for every event. */
export class Breaker {
  #timeoutsInARow = 0;
  #openUntil = 0;

  get isOpen(): boolean {
    return performance.now() < this.#openUntil;
  }

  record({ timedOut }: { timedOut: boolean }): void {
    this.#timeoutsInARow = timedOut ? this.#timeoutsInARow + 1 : 0;
    if (this.#timeoutsInARow >= timeoutsToOpen) this.#openUntil = performance.now() + openMs;
  }
}
