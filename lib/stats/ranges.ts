export const ranges = ["1h", "24h", "7d", "30d"] as const;

export type Range = (typeof ranges)[number];

export const defaultRange: Range = "24h";

/** How each range is cut into points. The last point is the one still running. */
export const rangeShapes = {
  "1h": { resolution: "minute", stepSeconds: 60, points: 60 },
  "24h": { resolution: "hour", stepSeconds: 3600, points: 24 },
  "7d": { resolution: "hour", stepSeconds: 3600, points: 7 * 24 },
  "30d": { resolution: "hour", stepSeconds: 6 * 3600, points: 30 * 4 },
} as const;

export function rangeOrDefault(text: string | undefined): Range {
  return ranges.find((range) => range === text) ?? defaultRange;
}
