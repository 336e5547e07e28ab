import { expect, test } from "vitest";
import { checkFilter } from "../../lib/filters/check.ts";
import { parseExact } from "../../lib/json/exact.ts";
import { emptyGroup, groupOf, jsonOfFilter, newCriterion } from "./draft.ts";

const withValues = (values) => ({
  ...emptyGroup,
  criteria: [{ ...newCriterion, fieldName: "a", operator: "IN", values }],
});

test("typed values keep their digits, and only JSON's own scalars are not strings", () => {
  const json = jsonOfFilter(withValues([" 9007199254740993 ", "1.10", "007", '"42"', "null", 'a "b"', "[1]", ""]));
  expect(json).toContain('"values":[9007199254740993,1.10,"007","42",null,"a \\"b\\"","[1]"]');
  expect(checkFilter(json)).toEqual([]);
});

test("a stored filter comes back from the builder as it went in", () => {
  const values = '[1e400,"42","true",""," padded ","two\\nlines","\\"quoted\\"","plain, text",false]';
  const nested = '{"booleanOperator":"AND","criteria":[{"fieldName":"a","operator":"EQUALS","otherFieldName":"b"}]}';
  const criteria = `[{"fieldName":"a.b","operator":"IN","values":${values}},{"operator":"TRUE"}]`;
  const stored = `{"booleanOperator":"OR","criteria":${criteria},"subFilters":[${nested}]}`;
  expect(jsonOfFilter(groupOf(parseExact(stored)))).toBe(stored);
  expect(jsonOfFilter(groupOf(parseExact("{}")))).toBe("null");
});
