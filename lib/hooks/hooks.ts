import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { mebibyte } from "../events/new-event.ts";
import { SetupError } from "../problem.ts";
import { Breaker } from "../routing/breaker.ts";
import type { Settings } from "../settings.ts";
import type { HookEvent } from "./config.ts";
import { HookThread, type Reply } from "./thread.ts";

/** Routing waits for a hook. */
const runLimitMs = 1000;
const loadLimitMs = 15_000;

const defaultPaths = ["ts", "mts", "js", "mjs"].map((extension) => `hookwell.config.${extension}`);

type Result = Reply<{ text: string }>;

/** The code hooks of a `hookwell.config` module. They run one at a time. */
export class Hooks {
  types: ReadonlySet<string> = new Set();
  readonly #path: string | undefined;
  readonly #breakers = new Map<string, Breaker>();
  #thread: HookThread | undefined;
  #lastRun: Promise<unknown> = Promise.resolve();

  private constructor(path: string | undefined) {
    this.#path = path && resolve(path);
  }

  static async load(configPath: string | undefined): Promise<Hooks> {
    const hooks = new Hooks(configPath ?? defaultPaths.find(existsSync));
    if (hooks.#path === undefined) return hooks;
    const loaded = await hooks.#start();
    if (loaded.failure !== undefined) throw new SetupError(`${hooks.#path} could not be loaded: ${loaded.failure}`);
    hooks.types = new Set(loaded.types);
    return hooks;
  }

  /** Takes and gives `data` as JSON text. A failure is an outcome, worded to follow "The hook". */
  run(event: HookEvent<string>): Promise<Result> {
    const result = this.#lastRun.then(() => this.#runNow(event));
    this.#lastRun = result;
    return result;
  }

  async #runNow(event: HookEvent<string>): Promise<Result> {
    const breaker = this.#breakers.get(event.type) ?? new Breaker();
    this.#breakers.set(event.type, breaker);
    if (breaker.isOpen) return { failure: "was not run, since it had just hung three times in a row" };

    const result = await this.#ask(event);
    breaker.record({ timedOut: result.failure !== undefined && !this.#thread?.isAlive });
    const isTooLarge = result.failure === undefined && Buffer.byteLength(result.text) > 2 * mebibyte;
    return isTooLarge ? { failure: "returned more than the limit of 2 MiB" } : result;
  }

  async #ask(event: HookEvent<string>): Promise<Result> {
    if (!this.#thread?.isAlive) await this.#start();
    if (!this.#thread?.isAlive) return { failure: "could not be loaded again" };
    this.#thread.send(event);
    return this.#thread.reply(runLimitMs);
  }

  async #start(): Promise<Reply<{ types: string[] }>> {
    this.#thread = new HookThread(this.#path ?? "");
    const loaded = await this.#thread.reply<{ types: string[] }>(loadLimitMs);
    if (loaded.failure !== undefined) this.#thread.stop(loaded);
    return loaded;
  }
}

const loading = new WeakMap<Settings, Promise<Hooks>>();

/** A worker's hooks, loaded once. Rejects for as long as the config is broken, so that nothing is routed without it. */
export function hooksOf(settings: Settings): Promise<Hooks> {
  const hooks =
    loading.get(settings) ??
    Hooks.load(settings.configPath).catch((error) => {
      loading.delete(settings);
      throw error;
    });
  loading.set(settings, hooks);
  return hooks;
}
