import { expect, test } from "vitest";
import { checkCustomHeaders } from "./headers.ts";

test("credentials and a user agent are allowed", () => {
  expect(checkCustomHeaders({ Authorization: "Bearer abc", "User-Agent": "Acme/1", X_Empty: "" })).toEqual([]);
});

test.each([
  [{ "Webhook-Id": "x" }, /reserved/],
  [{ "Content-Length": "1" }, /reserved/],
  [{ "X-Legacy": "1" }, /reserved/],
  [{ "x-a": "1", "X-A": "2" }, /twice/],
  [{ "X-A:": "1" }, /colon/],
  [{ "X-A": "a\r\nHost: b" }, /line break/],
  [{ "X-A": "a\0" }, /ASCII/],
  [{ "X-A": "a".repeat(8000) }, /8000/],
  [Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`X-${n}`, ""])), /at most 20/],
])("refusal %# names the header and the cause", (headers, cause) => {
  const name = Object.keys(headers).at(-1);
  expect(checkCustomHeaders(headers, ["x-legacy"])).toEqual([{ name, error: expect.stringMatching(cause) }]);
});
