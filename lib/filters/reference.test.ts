import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExact } from "../json/exact.ts";
import { checkFilter } from "./check.ts";
import { compileFilter } from "./compile.ts";
import { operatorNames, operators } from "./operators.ts";

// The manual's rules, read naively, on values that JavaScript holds exactly.
const isScalar = (value) => value !== null && typeof value !== "object";
const isOrdered = (a, b) => typeof a === typeof b && (typeof a === "number" || typeof a === "string");
const byText =
  (holds) =>
  (field, [value]) =>
    isScalar(field) && holds(`${field}`, `${value}`);
const isIn = (field, values) => values.includes(field);
const hasText = byText((text, part) => text.includes(part));

const rules = {
  EQUALS: isIn,
  IN: isIn,
  NOT_EQUALS_OR_IS_NULL: (field, values) => field === null || !isIn(field, values),
  IS_NULL_OR_IN: (field, values) => field === null || isIn(field, values),
  LIKE: byText((text, pattern) => new RegExp(`^${pattern.replaceAll("%", ".*").replaceAll("_", ".")}$`).test(text)),
  STARTS_WITH: byText((text, part) => text.startsWith(part)),
  ENDS_WITH: byText((text, part) => text.endsWith(part)),
  CONTAINS: (field, values) => (Array.isArray(field) ? field.includes(values[0]) : hasText(field, values)),
  LESS_THAN: (field, [value]) => isOrdered(field, value) && field < value,
  LESS_THAN_OR_EQUALS: (field, [value]) => isOrdered(field, value) && field <= value,
  GREATER_THAN: (field, [value]) => isOrdered(field, value) && field > value,
  GREATER_THAN_OR_EQUALS: (field, [value]) => isOrdered(field, value) && field >= value,
  BETWEEN: (field, [low, high]) => isOrdered(field, low) && isOrdered(field, high) && low <= field && field <= high,
  IS_BLANK: (field) => field === null || field === "",
  TRUE: () => true,
  FALSE: () => false,
};

function matches({ booleanOperator, criteria, subFilters = [] }, data) {
  const holds = ({ fieldName, operator, values }) => {
    const field = fieldName.split(".").reduce((value, name) => (isScalar(value) ? null : value?.[name]), data) ?? null;
    return rules[operator]?.(field, values) ?? !rules[operator.replace("NOT_", "")](field, values);
  };
  const results = [...criteria.map(holds), ...subFilters.map((filter) => matches(filter, data))];
  return booleanOperator === "OR" && results.length > 0 ? results.includes(true) : !results.includes(false);
}

const scalar = fc.constantFrom(-1, 0, 2, 2.5, 10, "", "a", "ab", "b", "a%", "_b", true, false);
const leaf = fc.oneof(scalar, scalar, fc.constant(null), fc.array(scalar, { maxLength: 3 }));
const events = fc.record({ a: leaf, b: fc.oneof(leaf, fc.record({ c: leaf })) }, { requiredKeys: [] });

const criterion = fc.constantFrom(...operatorNames).chain((operator) => {
  const [minLength, maxLength] =
    operators[operator].values === "list" ? [1, 3] : Array(2).fill(operators[operator].values);
  const fieldName = fc.constantFrom("a", "a.0", "b", "b.c");
  return fc.record({ fieldName, operator: fc.constant(operator), values: fc.array(scalar, { minLength, maxLength }) });
});

const filters = (depth) =>
  fc.record({
    booleanOperator: fc.constantFrom("AND", "OR"),
    criteria: fc.array(criterion, { maxLength: 2 }),
    ...(depth > 0 && { subFilters: fc.array(filters(depth - 1), { maxLength: 2 }) }),
  });

test("a filter matches what a naive reading of its operators does", () => {
  fc.assert(
    fc.property(fc.oneof(filters(0), filters(2)), events, (filter, data) => {
      const text = JSON.stringify(filter);
      expect(checkFilter(text)).toEqual([]);
      expect(compileFilter(text)(parseExact(JSON.stringify(data)))).toBe(matches(filter, data));
    }),
    { seed: 8, numRuns: 3000 },
  );
});
