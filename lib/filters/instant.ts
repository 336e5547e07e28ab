import { compareFractions } from "./decimal.ts";

/** The fraction of a second is kept as digits, since PostgreSQL's microseconds do not fit a `Date`. */
export interface Instant {
  epochMs: number;
  fraction: string;
}

const isoTime = /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

/** A time with no offset is in UTC, and a date alone is its midnight, so that every worker agrees. */
export function parseInstant(text: string): Instant | undefined {
  const match = isoTime.exec(text);
  if (!match) return undefined;
  const [, date = "", day, time = "00:00", seconds = "00", fraction = "", hours = "+00", minutes = "00"] = match;
  const epochMs = Date.parse(`${date}T${time}:${seconds}${hours}:${minutes}`);
  // Date.parse reads 30 February as a day in March.
  const dayExists = new Date(date).getUTCDate() === Number(day);
  return dayExists && !Number.isNaN(epochMs) ? { epochMs, fraction } : undefined;
}

export function compareInstants(a: Instant, b: Instant): number {
  return a.epochMs - b.epochMs || compareFractions(a.fraction, b.fraction);
}
