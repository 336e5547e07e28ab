import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { threadSource } from "./thread-source.ts";

export type Reply<Success> = (Success & { failure?: undefined }) | { failure: string };

const heapLimitMb = 256;

/** A thread that has the config loaded. Only a thread can be stopped in the middle of a synchronous loop. */
export class HookThread {
  readonly #worker: Worker;
  #settle: ((reply: Reply<object>) => void) | undefined;
  isAlive = true;

  constructor(path: string) {
    const loaderPath = createRequire(import.meta.url).resolve("jiti");
    this.#worker = new Worker(threadSource, {
      eval: true,
      execArgv: [],
      workerData: { path, loaderPath },
      resourceLimits: { maxOldGenerationSizeMb: heapLimitMb },
    });
    const end = () => this.stop({ failure: "crashed its thread" });
    this.#worker.on("message", (reply) => this.#settle?.(reply));
    this.#worker.on("error", end).on("exit", end).unref();
  }

  /** The thread's next message. One at a time. */
  reply<Success>(withinMs: number): Promise<Reply<Success>> {
    return new Promise((resolve) => {
      const giveUp = () => this.stop({ failure: `did not finish within ${withinMs / 1000} s` });
      // If this process was busy, the reply may be waiting behind the timer.
      const timer = setTimeout(() => setImmediate(() => this.#settle === settle && giveUp()), withinMs);
      const settle = (reply: Reply<object>) => {
        clearTimeout(timer);
        this.#settle = undefined;
        resolve(reply as Reply<Success>);
      };
      this.#settle = settle;
    });
  }

  send(message: object): void {
    this.#worker.postMessage(message);
  }

  stop(reply: Reply<object>): void {
    this.isAlive = false;
    this.#settle?.(reply);
    void this.#worker.terminate();
  }
}
