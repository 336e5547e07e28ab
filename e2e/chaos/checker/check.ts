// Nothing in this folder imports from outside it but Node itself, so that it cannot share a mistake with the engine.
import { createHmac } from "node:crypto";
import type { Arrival, Evidence, Totals } from "./evidence.ts";
import { Histories, nameOf, readBody, wasAccepted } from "./histories.ts";

type Rule = (evidence: Evidence, histories: Histories) => Iterable<string>;

const rules = { lost, phantom, forged, unrecorded, duplicated, reordered, tooFast, miscounted } satisfies Record<
  string,
  Rule
>;

export interface Violation {
  rule: string;
  detail: string;
}

/** Judges a run that has come to rest. No rule depends on how fast the machine was. */
export function check(evidence: Evidence): Violation[] {
  const histories = new Histories(evidence);
  return Object.entries<Rule>(rules).flatMap(([rule, find]) =>
    Array.from(find(evidence, histories), (detail) => ({ rule, detail })),
  );
}

/** What was acknowledged is stored. What is stored was accepted by each endpoint, or refused into a dead letter. */
function* lost({ publications, events, endpoints }: Evidence, histories: Histories) {
  const storedIds = new Map(events.map(({ serial, id }) => [serial, id]));
  for (const { serial, door, tenant, outcome, eventId: givenId } of publications) {
    const eventId = storedIds.get(serial);
    if (outcome === "acknowledged" && (!eventId || (givenId && givenId !== eventId))) {
      yield `Event ${serial} was acknowledged through ${door}, and is not stored`;
    }
    if (!eventId) continue;
    for (const endpoint of endpoints.filter((endpoint) => endpoint.tenant === tenant)) {
      const history = histories.of({ eventId, endpointId: endpoint.id });
      const { status, arrivals } = history;
      const expected = arrivals.some(wasAccepted) ? "delivered" : "dead_letter";
      if (arrivals.length === 0) yield `${nameOf(history)} never arrived, and its status is ${status}`;
      else if (status !== expected) yield `${nameOf(history)} should be ${expected}, and is ${status}`;
    }
  }
}

/** Nothing is stored twice, or stored or sent after a rollback, or sent to another tenant. */
function* phantom({ publications, events, arrivals, endpoints }: Evidence) {
  const published = new Map(
    publications.filter((one) => one.outcome !== "rolled back").map((one) => [one.serial, one]),
  );
  const storedIds = new Map<number, string>();
  for (const { id, serial } of events) {
    if (!published.has(serial)) yield `${id} is stored, and was rolled back or never published`;
    if (storedIds.has(serial)) yield `Event ${serial} is stored twice`;
    storedIds.set(serial, id);
  }
  const tenants = new Map(endpoints.map(({ id, tenant }) => [id, tenant]));
  for (const arrival of arrivals) {
    const { serial } = readBody(arrival);
    if (
      published.get(serial)?.tenant !== tenants.get(arrival.endpointId) ||
      storedIds.get(serial) !== arrival.eventId
    ) {
      yield `${nameOf(arrival)} arrived, and no such event was committed for its tenant`;
    }
  }
}

/** Every signature of every request verifies, and every attempt carries the same bytes. */
function* forged({ arrivals, endpoints }: Evidence, histories: Histories) {
  const newestFirst = new Map(endpoints.map(({ id, secrets }) => [id, secrets.toReversed()]));
  for (const arrival of arrivals) {
    const secrets = newestFirst.get(arrival.endpointId) ?? [];
    const verifies = (signature: string) => secrets.some((secret) => signature === sign(arrival, secret));
    if (!arrival.signature.split(" ").every(verifies)) yield `${nameOf(arrival)} has a signature that does not verify`;
    if (arrival.body !== histories.of(arrival).arrivals[0]?.body) yield `${nameOf(arrival)} changed its body`;
  }
}

function sign({ eventId, timestamp, body }: Arrival, secret: string): string {
  const key = Buffer.from(secret.replace("whsec_", ""), "base64");
  return `v1,${createHmac("sha256", key).update(`${eventId}.${timestamp}.${body}`).digest("base64")}`;
}

/** Every request has its attempt row, every row has an outcome, and a recorded answer is one that was given. */
function* unrecorded({ arrivals, attempts }: Evidence, histories: Histories) {
  for (const arrival of arrivals) {
    if (!histories.attemptOf(arrival)) yield `${nameOf(arrival)} has no row for attempt ${arrival.attempt}`;
  }
  for (const attempt of attempts) {
    const { number, outcome, httpStatus } = attempt;
    const answer = histories.of(attempt).arrivals.find((arrival) => arrival.attempt === number)?.status;
    if (outcome === null) yield `${nameOf(attempt)} has no outcome for attempt ${number}`;
    if (httpStatus !== null && httpStatus !== answer) yield `${nameOf(attempt)} records ${httpStatus}, not ${answer}`;
  }
}

/** No attempt goes out twice. One follows an accepted request only if that one's answer was cut off, or by a replay. */
function* duplicated({ replays }: Evidence, histories: Histories) {
  for (const history of histories) {
    const { arrivals, endpointId } = history;
    if (arrivals.length < 2) continue;
    const numbers = arrivals.map(({ attempt }) => attempt);
    if (new Set(numbers).size < numbers.length) yield `${nameOf(history)} sent one attempt twice: ${numbers}`;

    const wasHeard = (arrival: Arrival) => wasAccepted(arrival) && histories.attemptOf(arrival)?.httpStatus !== null;
    const repeats = arrivals.filter((arrival) => wasHeard(arrival) && arrival.attempt < Math.max(...numbers)).length;
    const { publishedAt } = readBody(arrivals[0] as Arrival);
    const replayed = replays.filter(
      (replay) => replay.endpointId === endpointId && replay.since <= publishedAt && publishedAt <= replay.until,
    ).length;
    if (repeats > replayed) yield `${nameOf(history)} was sent again ${repeats} times, with ${replayed} replays`;
  }
}

/** If A was acknowledged before B was published, A first arrives before B does. */
function* reordered({ arrivals, endpoints, publications }: Evidence, histories: Histories) {
  const published = new Map(publications.map((one) => [one.serial, one]));
  for (const { id, ordering } of endpoints.filter((endpoint) => endpoint.ordering)) {
    const latestStarts = new Map<string, number>();
    for (const arrival of arrivals) {
      if (arrival.endpointId !== id || histories.of(arrival).arrivals[0] !== arrival) continue;
      const publication = published.get(readBody(arrival).serial);
      const key = ordering === "endpoint" ? id : publication?.orderingKey;
      if (!publication || !key) continue;
      const latestStart = latestStarts.get(key) ?? 0;
      if (publication.outcome === "acknowledged" && publication.endedAt < latestStart) {
        yield `${nameOf(arrival)} was overtaken by an event published after it`;
      }
      latestStarts.set(key, Math.max(latestStart, publication.startedAt));
    }
  }
}

/**
 * A request started between its claim and its arrival, however long a frozen sender or a busy receiver made that. So
 * the limit was broken if more than it allows were both claimed and received within one period.
 */
function* tooFast({ arrivals, endpoints }: Evidence, histories: Histories) {
  for (const { id, rateLimit } of endpoints) {
    if (!rateLimit) continue;
    const requests = arrivals
      .filter((arrival) => arrival.endpointId === id)
      .map((arrival) => ({ from: histories.attemptOf(arrival)?.claimedAt ?? 0, to: arrival.at }))
      .sort((a, b) => a.from - b.from);
    for (const [first, { from }] of requests.entries()) {
      const end = from + rateLimit.periodSeconds * 1000;
      let count = 0;
      for (let next = first; (requests[next]?.from ?? end) < end; next++)
        if ((requests[next]?.to ?? end) < end) count++;
      if (count > rateLimit.limit)
        yield `${id} got ${count} requests in the period from ${new Date(from).toISOString()}`;
    }
  }
}

/** The dashboard's totals equal the raw rows. */
function* miscounted({ totals, attempts, deliveries }: Evidence) {
  for (const { endpointId, ...shown } of totals) {
    const inScope = (row: { endpointId: string }) => row.endpointId === (endpointId ?? row.endpointId);
    const raw: Totals = {
      delivered: attempts.filter((row) => inScope(row) && row.outcome === "succeeded").length,
      failed: attempts.filter((row) => inScope(row) && row.outcome === "failed").length,
      deadLetters: deliveries.filter((row) => inScope(row) && row.status === "dead_letter").length,
    };
    for (const name of ["delivered", "failed", "deadLetters"] as const) {
      if (shown[name] !== raw[name])
        yield `${endpointId ?? "The instance"} shows ${shown[name]} ${name}, not ${raw[name]}`;
    }
  }
}
