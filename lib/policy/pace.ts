export interface RateLimit {
  limit: number;
  periodSeconds: number;
}

/** What slows an endpoint down. It is kept with the lane, so it holds when the lane passes to another worker. */
export interface Pace {
  /** The receiver asked for nothing before this time. */
  notBefore?: number;
  /** Requests allowed at once after a recovery or a throttle. Each success adds one, so it doubles every round. */
  ramp?: number;
  /** The rate limit's log, oldest first: `count` requests started no later than `at`. */
  sends?: { at: number; count: number }[];
  /** How many attempts a pull endpoint's consumer is waiting for, and until when. */
  credit?: { count: number; until: number };
}

/** The log keeps this many entries a period, which bounds its size and costs at most one part in as many of the rate. */
const entriesPerPeriod = 50;

/** The receiver counts arrivals, and a request on a new connection arrives later than one on an open connection. */
const arrivalMarginMs = 30;

export const initialRamp = 1;

export function throttle(pace: Pace, until: number): Pace {
  return { ...pace, notBefore: Math.max(pace.notBefore ?? 0, until), ramp: initialRamp };
}

export function speedUp(pace: Pace, maxConcurrency: number): Pace {
  if (pace.ramp === undefined) return pace;
  return { ...pace, ramp: pace.ramp + 1 < maxConcurrency ? pace.ramp + 1 : undefined };
}

function windowMs(rate: RateLimit): number {
  return rate.periodSeconds * 1000 + arrivalMarginMs;
}

function recentSends(pace: Pace, rate: RateLimit, now: number) {
  return (pace.sends ?? []).filter(({ at }) => at > now - windowMs(rate));
}

/** How many requests may start now, such that no period at all sees more than the limit, and when the next one may. */
export function allowance(pace: Pace, rate: RateLimit | null, now: number): { count: number; nextAt: number } {
  if (!rate) return { count: Number.POSITIVE_INFINITY, nextAt: now };
  const recent = recentSends(pace, rate, now);
  const count = Math.max(rate.limit - recent.reduce((sum, entry) => sum + entry.count, 0), 0);
  const [oldest] = recent;
  return { count, nextAt: count === 0 && oldest ? oldest.at + windowMs(rate) : now };
}

export function creditLeft({ credit }: Pace, now: number): number {
  return credit && credit.until > now ? credit.count : 0;
}

export function spendCredit(pace: Pace, count: number): Pace {
  return pace.credit ? { ...pace, credit: { ...pace.credit, count: pace.credit.count - count } } : pace;
}

export function logSends(pace: Pace, rate: RateLimit | null, count: number, now: number): Pace {
  if (!rate || count === 0) return pace;
  const sends = recentSends(pace, rate, now);
  const slotOf = (time: number) => Math.floor((time * entriesPerPeriod) / (rate.periodSeconds * 1000));
  const newest = sends.at(-1);
  if (!newest || slotOf(newest.at) < slotOf(now)) return { ...pace, sends: [...sends, { at: now, count }] };
  return { ...pace, sends: sends.with(-1, { at: Math.max(newest.at, now), count: newest.count + count }) };
}

/** Sends are logged as they are claimed, so that a crash forgets none. This moves the newest to when it really began. */
export function correctLastSend(pace: Pace, startedAt: number): Pace {
  const newest = pace.sends?.at(-1);
  if (!newest || newest.at >= startedAt) return pace;
  return { ...pace, sends: pace.sends?.with(-1, { ...newest, at: startedAt }) };
}
