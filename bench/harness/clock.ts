/** The machine's monotonic clock, which every process reads alike. */
export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export function secondsSince(startMs: number): number {
  return (nowMs() - startMs) / 1000;
}
