import { z } from "zod";

/**
 * An id is a prefix and 32 hex digits: 13 for the microsecond of its creation, then the last 19 of a random UUID, which
 * hold 74 random bits. The database stores the digits as a `uuid`, which halves the indexes that every delivery writes.
 * Callers only ever see the prefixed form.
 */
export type IdPrefix = "evt" | "dlv" | "ep" | "sub" | "sec" | "key" | "aud" | "bulk" | "usr" | "wrk" | "src" | "ps";

const timeDigits = 13;
const idDigits = 32;

export function idPattern(prefix: IdPrefix): RegExp {
  return new RegExp(`^${prefix}_[0-9a-f]{${idDigits}}$`);
}

export function idSchema(prefix: IdPrefix) {
  return z.string().trim().regex(idPattern(prefix), `Must be an id that starts with ${prefix}_.`);
}

/** The lowest id that can be made at `time`. It turns a range of times into a range of the primary key. */
export function firstIdAt(prefix: IdPrefix, time: Date): string {
  const microseconds = Math.min(Math.max(time.getTime() * 1000, 0), 16 ** timeDigits - 1);
  return `${prefix}_${microseconds.toString(16).padStart(timeDigits, "0").padEnd(idDigits, "0")}`;
}

/**
 * A delivery's id is its event's with the endpoint's number mixed into the last eight digits. So the primary key alone
 * keeps an event from reaching an endpoint twice, finds an event's deliveries, and sorts by publishing time.
 */
export function deliveryIdFor(eventId: string, endpointNumber: number): string {
  const tail = (Number.parseInt(eventId.slice(-8), 16) ^ endpointNumber) >>> 0;
  return `dlv_${eventId.slice(4, -8)}${tail.toString(16).padStart(8, "0")}`;
}

/** Inclusive bounds of the ids that an event's deliveries can have. */
export function deliveryIdRange(eventId: string): { first: string; last: string } {
  const head = `dlv_${eventId.slice(4, -8)}`;
  return { first: `${head}00000000`, last: `${head}ffffffff` };
}
