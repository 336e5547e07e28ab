import { expect, test } from "vitest";
import { Gathering } from "./gathering.ts";

test("events gather only while they come fast, and a late batch at a modest rate is no reason", () => {
  const gathering = new Gathering();
  expect(gathering.waitAfter(200, 200)).toBe(0);
  expect(gathering.waitAfter(500, 700)).toBe(0);
  expect(gathering.waitAfter(600, 900)).toBeGreaterThan(0);
  expect(gathering.waitAfter(150, 950)).toBeGreaterThan(0);
  expect(gathering.waitAfter(10, 1000)).toBe(0);
});
