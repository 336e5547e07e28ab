// One fixed locale, so that the server and the browser render the same text.
const whole = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** Stands for a figure that does not exist, such as the success rate of no attempts. */
export const noValue = "—";

export function formatCount(count: number): string {
  return whole.format(count);
}

export function formatCompact(count: number): string {
  return compact.format(count);
}

export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** A dry run's count, to begin a sentence. On a long history it covers only the newest rows. */
export function dryRunCount(
  { count, atLeast }: { count: number; atLeast?: boolean },
  singular: string,
  plural = `${singular}s`,
): string {
  if (!atLeast) return countOf(count, singular, plural);
  return count > 0
    ? `At least ${countOf(count, singular, plural)}`
    : `None of the newest match, but any older ${plural} that do`;
}

/** Rounded down, so that 100% means that nothing failed. */
export function formatPercent(fraction: number | null): string {
  return fraction === null ? noValue : `${Math.floor(fraction * 1000 + 1e-9) / 10}%`;
}

const units = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

export function formatDuration(milliseconds: number | null): string {
  if (milliseconds === null) return noValue;
  const [unit, size] = units.find(([, size]) => milliseconds >= size) ?? ["ms", 1];
  const amount = milliseconds / size;
  return `${Number(amount.toFixed(amount < 10 && size > 1 ? 1 : 0))} ${unit}`;
}

export function formatRelative(time: number, now: number): string {
  const distance = Math.abs(now - time);
  const [unit, size] = units.find(([, size]) => distance >= size) ?? ["s", 1000];
  const amount = `${Math.floor(distance / size)} ${unit}`;
  if (distance < 2000) return "just now";
  return time < now ? `${amount} ago` : `in ${amount}`;
}

/** In the browser's time zone, so call it only after hydration. */
export function formatExact(time: string): string {
  return new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });
}

/** As a `datetime-local` input has it: in the browser's zone, to the minute. An invalid date is empty. */
export function formatLocalInput(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? "";
}
