import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorCodes, explainFailure } from "./failures.ts";

test("the manual lists every code", () => {
  const manual = readFileSync(new URL("../../docs/security.md", import.meta.url), "utf8");
  expect(errorCodes.filter((code) => !manual.includes(`| \`${code}\` `))).toEqual([]);
});

test("an explanation says what to check", () => {
  expect(explainFailure("http_status", 401)).toMatch(/answered 401.*current secret/);
  expect(explainFailure("http_status", 418)).toMatch(/answered 418.*Only 2xx/);
  expect(explainFailure("dns_not_found", null)).toMatch(/spelling/);
});
