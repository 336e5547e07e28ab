import { DeliveryCounts } from "../lib/metrics/counts.ts";
import { addSamples, render, type Samples } from "../lib/metrics/exposition.ts";
import { gaugesOf, readState } from "../lib/metrics/state.ts";
import { addToTotals, readTotals } from "../lib/metrics/totals.ts";
import type { Runtime } from "../lib/runtime.ts";
import type { Requester } from "./deliver/request.ts";
import type { Outcome } from "./deliver/settle.ts";
import type { Visit } from "./deliver/visit.ts";
import { startTracing, type TracedEndpoint, type Tracing } from "./tracing.ts";

const shareEveryMs = 2000;

/** What a worker tells of its attempts: a log line, metrics and a span. None of it can fail a delivery. */
export class Telemetry {
  readonly #counts: DeliveryCounts;
  readonly #own: Samples = new Map();
  #unshared: Samples = new Map();
  #sharing: Promise<void> | undefined;
  readonly #timer = setInterval(() => this.#share(), shareEveryMs).unref();

  private constructor(
    private readonly runtime: Runtime,
    private readonly tracing: Tracing,
  ) {
    this.#counts = new DeliveryCounts(runtime.settings.metricsPerEndpoint);
  }

  static async start(runtime: Runtime): Promise<Telemetry> {
    const [totals, tracing] = await Promise.all([readTotals(runtime.db.sql), startTracing()]);
    const telemetry = new Telemetry(runtime, tracing);
    telemetry.#counts.remember(totals.keys());
    return telemetry;
  }

  trace(requester: Requester, endpoint: TracedEndpoint): Requester {
    return this.tracing.wrap(requester, endpoint);
  }

  /** Call once the visit's transaction has committed. */
  noteVisit(visit: Visit): void {
    const { id: endpointId, tenantId } = visit.lane.endpoint;
    for (const outcome of visit.settlement.outcomes) {
      if (outcome.hasAttempt) this.#noteAttempt(tenantId, endpointId, outcome);
      if (outcome.movesDelivery) this.#noteDelivery(endpointId, outcome, visit.sincePublishedMs(outcome));
    }
    for (const type of visit.settlement.alerts) this.runtime.log.warn({ tenantId, endpointId }, type);
  }

  #noteAttempt(tenantId: string, endpointId: string, { claim, exchange, step }: Outcome): void {
    const { errorCode, httpStatus, durationMs } = exchange;
    const counts = this.#counts.of(claim.eventType, endpointId);
    counts.attempts[errorCode === null ? "succeeded" : errorCode === "interrupted" ? "interrupted" : "failed"]++;
    if (errorCode !== "interrupted") counts.attemptLatency.observe(durationMs);

    const { log, settings } = this.runtime;
    if (errorCode === null && settings.logLevel !== "debug") return;
    const { eventId, eventType, deliveryId, number: attempt } = claim;
    const fields = { tenantId, endpointId, eventId, eventType, deliveryId, attempt, httpStatus, durationMs };
    if (errorCode === null) log.debug(fields, "An attempt succeeded");
    else log.warn({ ...fields, errorCode, status: step.status }, "An attempt failed");
  }

  #noteDelivery(endpointId: string, { claim, step }: Outcome, sincePublishedMs: number): void {
    if (step.status !== "delivered" && step.status !== "dead_letter") return;
    const counts = this.#counts.of(claim.eventType, endpointId);
    counts.deliveries[step.status]++;
    if (step.status === "delivered") counts.deliveryLatency.observe(sincePublishedMs);
  }

  /** This worker's counters and, unless the database is away, the instance's gauges. */
  async metrics(): Promise<string> {
    this.#collect();
    const gauges = await readState(this.runtime.db.sql).then(gaugesOf, (): Samples => new Map());
    return render(addSamples(gauges, this.#own));
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#sharing;
    const flushSpans = this.tracing.stop().catch((error) => this.runtime.log.warn({ error }, "Could not export spans"));
    await Promise.all([this.#share(), flushSpans]);
  }

  #collect(): void {
    const samples = this.#counts.take();
    addSamples(this.#own, samples);
    addSamples(this.#unshared, samples);
  }

  #share(): Promise<void> {
    this.#sharing ??= this.#addToTotals().finally(() => {
      this.#sharing = undefined;
    });
    return this.#sharing;
  }

  async #addToTotals(): Promise<void> {
    this.#collect();
    const samples = this.#unshared;
    this.#unshared = new Map();
    // Kept for the next time. The watcher reports a lost database.
    await addToTotals(this.runtime.db.sql, samples).catch(() => addSamples(this.#unshared, samples));
  }
}
