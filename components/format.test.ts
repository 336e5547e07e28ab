import { expect, test } from "vitest";
import { formatDuration, formatPercent, formatRelative } from "./format.ts";

test("a rate is 100% only when nothing failed", () => {
  expect([1, 0.99999, 0.57, 0, null].map(formatPercent)).toEqual(["100%", "99.9%", "57%", "0%", "—"]);
});

test("a duration takes the largest unit that fits", () => {
  const durations = [0, 87.4, 1250, 42_000, 90_000, 7_200_000, 259_200_000];
  expect(durations.map(formatDuration)).toEqual(["0 ms", "87 ms", "1.3 s", "42 s", "1.5 min", "2 h", "3 d"]);
});

test("a relative time says which way it lies", () => {
  expect([-500, -119_000, 30_000].map((time) => formatRelative(time, 0))).toEqual(["just now", "1 min ago", "in 30 s"]);
});
