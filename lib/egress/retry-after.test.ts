import { expect, test } from "vitest";
import { retryAfterSeconds } from "./retry-after.ts";

test.each([
  [" 120 ", 120],
  ["0", 1],
  ["9999999999", 3600],
  ["Sun, 03 Jan 2027 00:01:30 GMT", 90],
  ["Sunday, 03-Jan-27 00:01:30 GMT", 90],
  ["Sun Jan  3 00:01:30 2027", 90],
  ["Sat, 02 Jan 2027 00:00:00 GMT", 1],
  ["-5", null],
  ["soon", null],
  ["", null],
  [null, null],
])("%j is %j", (header, seconds) => expect(retryAfterSeconds(header, Date.UTC(2027, 0, 3))).toBe(seconds));
