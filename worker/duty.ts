import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../lib/log.ts";

/** Steady traffic should find its job still running, and not pay for a new one with each event. */
const lingerMs = 2000;
const firstBackoffMs = 50;
const longestBackoffMs = 1000;

interface DutyOptions {
  name: string;
  log: Log;
  /** Does one bounded batch, and says whether to go on at once. */
  step(): Promise<boolean>;
  /** Whether the duty waits for something that will wake it, and so must outlast its linger. */
  isWaiting?(): boolean;
  /** For background work: how long to rest after a step, as a multiple of the time that the step took. */
  restRatio?: number;
}

/** One kind of batched work. Its state is in our tables, so the job that runs it can be lost at no cost. */
export class Duty {
  readonly name: string;
  isRunning = false;
  readonly #options: DutyOptions;
  #isWanted = false;
  #onWake: (() => void) | undefined;
  #stalledSince: number | null = null;

  constructor(options: DutyOptions) {
    this.name = options.name;
    this.#options = options;
  }

  /** There may be work. A wake during a step is kept for the next. */
  wake(): void {
    this.#isWanted = true;
    this.#onWake?.();
  }

  /** How long the current step, and any failed ones before it, have gone on. */
  stalledForMs(): number {
    return this.#stalledSince === null ? 0 : performance.now() - this.#stalledSince;
  }

  /** The body of this duty's job: works until it has been idle for a while. Never throws. */
  async run(signal: AbortSignal): Promise<void> {
    this.isRunning = true;
    const wakeToStop = () => this.#onWake?.();
    signal.addEventListener("abort", wakeToStop);
    this.#isWanted = true;
    while (!signal.aborted && (this.#isWanted || this.#options.isWaiting?.())) {
      if (this.#isWanted) await this.#stepUntilItWorks(signal);
      if (!this.#isWanted && !signal.aborted) await this.#linger();
    }
    signal.removeEventListener("abort", wakeToStop);
    this.isRunning = false;
  }

  async #stepUntilItWorks(signal: AbortSignal): Promise<void> {
    const { step, log, restRatio } = this.#options;
    const rest = (ms: number) => sleep(ms, undefined, { signal }).catch(() => {});
    this.#stalledSince = performance.now();
    for (let backoff = firstBackoffMs; !signal.aborted; backoff = Math.min(backoff * 2, longestBackoffMs)) {
      const startedAt = performance.now();
      this.#isWanted = false;
      try {
        if (await step()) this.#isWanted = true;
        this.#stalledSince = null;
        if (restRatio) await rest((performance.now() - startedAt) * restRatio);
        return;
      } catch (error) {
        log.error({ error, duty: this.name }, "A batch failed and will be tried again");
        await rest(backoff);
      }
    }
  }

  async #linger(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#onWake = resolve;
      timer = setTimeout(resolve, lingerMs);
    });
    clearTimeout(timer);
    this.#onWake = undefined;
  }
}
