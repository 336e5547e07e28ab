import { setTimeout as sleep } from "node:timers/promises";
import type { BrokerSecrets } from "../../lib/brokers/kind.ts";
import type { BrokerSource } from "../../lib/brokers/links.ts";
import { driverError, errorCode } from "../../lib/db/errors.ts";
import type { Runtime } from "../../lib/runtime.ts";
import { type SourceState, workingState } from "../../lib/sources/kind.ts";
import { readSecrets } from "../../lib/sources/secrets.ts";
import { withBroker } from "./connect.ts";
import { consume } from "./consume.ts";
import { publish } from "./publish.ts";

const pauseMs = { first: 200, longest: 4000 };

type Direction = typeof consume;

/**
 * One version of a source, kept connected until it is closed. Each direction has a connection of its own, since a broker
 * that is short of memory stops reading from publishers, and would not see the acknowledgements that free it.
 */
export class Link {
  readonly #states = new Map<Direction, SourceState>();
  readonly #closing = new AbortController();
  readonly #running: Promise<unknown>;

  constructor(
    readonly runtime: Runtime,
    readonly source: BrokerSource,
  ) {
    const { topics, formerTopics, publishSystemEvents } = source.config;
    const hasQueue = topics.length + formerTopics.length > 0;
    const directions = [...(hasQueue ? [consume] : []), ...(publishSystemEvents ? [publish] : [])];
    this.#running = Promise.all(directions.map((direction) => this.#keepUp(direction)));
  }

  get state(): SourceState {
    const states = [...this.#states.values()];
    const having = (wanted: SourceState["status"]) => states.find(({ status }) => status === wanted);
    return having("broken") ?? having("connecting") ?? workingState;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  async #keepUp(direction: Direction): Promise<void> {
    const { signal } = this.#closing;
    this.#states.set(direction, { status: "connecting", message: null });
    for (let failures = 0; !signal.aborted; failures++) {
      const startedAt = performance.now();
      await this.#run(direction).catch((error) => {
        if (signal.aborted) return;
        this.runtime.log.warn({ error, sourceId: this.source.id }, "Lost the link to a broker; trying again");
        this.#states.set(direction, { status: "broken", message: `Trying again after: ${explain(error)}` });
      });
      if (performance.now() - startedAt > pauseMs.longest) failures = 0;
      await sleep(Math.min(pauseMs.first * 2 ** failures, pauseMs.longest), undefined, { signal }).catch(() => {});
    }
  }

  async #run(direction: Direction): Promise<void> {
    const { runtime, source } = this;
    const { exchange } = source.config;
    const { url } = readSecrets<BrokerSecrets>(runtime.keyring, source);
    const onReady = () => this.#states.set(direction, workingState);
    await withBroker(url, this.#closing.signal, async (broker) => {
      broker.connection.on("unblocked", onReady).on("blocked", (reason) => {
        this.#states.set(direction, { status: "broken", message: `The broker takes no messages: ${reason}.` });
      });
      await broker.ensure(
        (probe) => probe.checkExchange(exchange),
        (fresh) => fresh.assertExchange(exchange, "topic", { durable: true }),
      );
      await direction(runtime, source, broker, onReady);
    });
  }
}

/** The failure to reach any of several addresses has a code and no message. */
function explain(error: unknown): string {
  const cause = driverError(error);
  return (cause instanceof Error && cause.message) || errorCode(cause) || "an unknown failure";
}
