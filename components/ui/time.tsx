"use client";

import { useSyncExternalStore } from "react";
import { formatExact, formatRelative } from "../format.ts";

const listeners = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;

/** One timer for every time on the page. */
function onTick(listener: () => void) {
  if (listeners.size === 0) {
    ticker = setInterval(() => {
      for (const notify of listeners) notify();
    }, 1000);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(ticker);
  };
}

export function useIsAhead(time: string): boolean {
  return useSyncExternalStore(
    onTick,
    () => Date.parse(time) > Date.now(),
    () => true,
  );
}

/** "5 min ago", with the exact time and zone on hover; or with `exact`, the other way round. */
export function Time({ value, exact }: { value: string; exact?: boolean }) {
  const relative = useSyncExternalStore(
    onTick,
    () => formatRelative(Date.parse(value), Math.floor(Date.now() / 1000) * 1000),
    () => null,
  );
  // The server knows neither the browser's clock nor its zone, so it only keeps the room.
  if (relative === null) return <time dateTime={value} className="inline-block w-16" />;
  return (
    <time dateTime={value} title={exact ? relative : formatExact(value)} className="relative whitespace-nowrap">
      {exact ? formatExact(value) : relative}
    </time>
  );
}
