import type { Arrival, Attempt, Evidence } from "./evidence.ts";

/** All that is known about one event and one endpoint. */
export interface History {
  eventId: string;
  endpointId: string;
  status?: string;
  arrivals: Arrival[];
  attempts: Attempt[];
}

export class Histories {
  readonly #byKey = new Map<string, History>();

  constructor({ deliveries, arrivals, attempts }: Evidence) {
    for (const delivery of deliveries) this.of(delivery).status = delivery.status;
    for (const arrival of arrivals) this.of(arrival).arrivals.push(arrival);
    for (const attempt of attempts) this.of(attempt).attempts.push(attempt);
  }

  of({ eventId, endpointId }: { eventId: string; endpointId: string }): History {
    const key = nameOf({ eventId, endpointId });
    const history = this.#byKey.get(key) ?? { eventId, endpointId, arrivals: [], attempts: [] };
    this.#byKey.set(key, history);
    return history;
  }

  attemptOf(arrival: Arrival): Attempt | undefined {
    return this.of(arrival).attempts.find(({ number }) => number === arrival.attempt);
  }

  [Symbol.iterator]() {
    return this.#byKey.values();
  }
}

export function nameOf({ eventId, endpointId }: { eventId: string; endpointId: string }): string {
  return `${eventId} to ${endpointId}`;
}

export function wasAccepted({ status }: Arrival): boolean {
  return status >= 200 && status < 300;
}

/** The publisher's serial number and the time of publishing. A watched table sends its row as `record`. */
export function readBody({ body }: Arrival): { serial: number; publishedAt: number } {
  const { data, timestamp } = JSON.parse(body);
  return { serial: (data.record ?? data).serial, publishedAt: Date.parse(timestamp) };
}
