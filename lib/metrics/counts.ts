import { addSamples, type Family, type Labels, type Samples, series } from "./exposition.ts";

const attemptBounds = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const deliveryBounds = [0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300, 3600, 86_400];

// Publishers choose event types, and customers add endpoints, so neither may decide how many series there are.
const maxValues = { event_type: 100, endpoint_id: 1000 };
const overflow = "(other)";

class Histogram {
  readonly #counts: Float64Array;
  #sum = 0;

  constructor(private readonly bounds: number[]) {
    this.#counts = new Float64Array(bounds.length + 1);
  }

  observe(milliseconds: number): void {
    const seconds = Math.max(milliseconds, 0) / 1000;
    let bucket = 0;
    while (seconds > (this.bounds[bucket] ?? seconds)) bucket++;
    this.#counts[bucket] = (this.#counts[bucket] ?? 0) + 1;
    this.#sum += seconds;
  }

  *samples(family: Family, labels: Labels): Generator<[string, number]> {
    let total = 0;
    for (const [bucket, count] of this.#counts.entries()) {
      total += count;
      yield [series(`${family}_bucket`, { ...labels, le: String(this.bounds[bucket] ?? "+Inf") }), total];
    }
    yield [series(`${family}_sum`, labels), this.#sum];
    yield [series(`${family}_count`, labels), total];
  }
}

/** Every status starts at zero, or Prometheus would not see its first increase. */
function createGroup() {
  return {
    attempts: { succeeded: 0, failed: 0, interrupted: 0 },
    deliveries: { delivered: 0, dead_letter: 0 },
    attemptLatency: new Histogram(attemptBounds),
    deliveryLatency: new Histogram(deliveryBounds),
  };
}

type Group = ReturnType<typeof createGroup>;

/** Counting is a look-up and a few additions. Labels become text only when the counts are taken. */
export class DeliveryCounts {
  #groups = new Map<string, Map<string | undefined, Group>>();
  readonly #known = { event_type: new Set<string>(), endpoint_id: new Set<string>() };

  constructor(private readonly perEndpoint: boolean) {}

  /** Counts the label values of earlier runs against the bounds. */
  remember(storedSeries: Iterable<string>): void {
    for (const key of storedSeries) {
      for (const [label, values] of Object.entries(this.#known)) {
        const value = new RegExp(`${label}="([^"]*)"`).exec(key)?.[1];
        if (value) values.add(value);
      }
    }
  }

  of(eventType: string, endpointId: string): Group {
    const type = this.#bounded("event_type", eventType);
    const endpoint = this.perEndpoint ? this.#bounded("endpoint_id", endpointId) : undefined;
    const ofType = this.#groups.get(type) ?? new Map<string | undefined, Group>();
    let group = ofType.get(endpoint);
    if (!group) {
      group = createGroup();
      this.#groups.set(type, ofType.set(endpoint, group));
    }
    return group;
  }

  /** What was counted since the last call. */
  take(): Samples {
    const samples: Samples = new Map();
    for (const [type, ofType] of this.#groups) {
      for (const [endpoint, group] of ofType) addSamples(samples, samplesOf(group, type, endpoint));
    }
    this.#groups = new Map();
    return samples;
  }

  #bounded(label: keyof typeof maxValues, value: string): string {
    const known = this.#known[label];
    if (known.has(value)) return value;
    if (known.size >= maxValues[label]) return overflow;
    known.add(value);
    return value;
  }
}

function* samplesOf(group: Group, eventType: string, endpointId?: string): Generator<[string, number]> {
  const labels = { event_type: eventType, endpoint_id: endpointId };
  for (const [status, count] of Object.entries(group.attempts)) {
    yield [series("webhook_delivery_attempts_total", { ...labels, status }), count];
  }
  for (const [status, count] of Object.entries(group.deliveries)) {
    yield [series("webhook_deliveries_total", { ...labels, status }), count];
  }
  yield* group.attemptLatency.samples("webhook_delivery_attempt_latency_seconds", { event_type: eventType });
  yield* group.deliveryLatency.samples("webhook_delivery_latency_seconds", { event_type: eventType });
}
