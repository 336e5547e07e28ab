import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExact } from "../json/exact.ts";
import { checkFilter } from "./check.ts";
import { compileFilter } from "./compile.ts";
import { compileLike } from "./like.ts";
import { operatorNames } from "./operators.ts";

const seeded = { seed: 5, numRuns: 2000 };

function matches(filter, data, kind) {
  const json = typeof filter === "string" ? filter : JSON.stringify(filter);
  expect(checkFilter(json)).toEqual([]);
  return compileFilter(json)(parseExact(data), kind);
}

/** `field` and `values` are JSON text, to keep their digits. An undefined field is missing. */
function holds(field, operator, values) {
  const filter = `{"criteria":[{"fieldName":"f","operator":"${operator}","values":[${values}]}]}`;
  return matches(filter, field === undefined ? "{}" : `{"f":${field}}`);
}

const where = (fieldName, value) => ({ criteria: [{ fieldName, operator: "EQUALS", values: [value] }] });

// Operator, values, fields that match, fields that do not.
const cases = [
  ["EQUALS", "9007199254740993", ["9007199254740993", '"9007199254740993"'], ["9007199254740992", undefined]],
  ["EQUALS", "1.10", ["1.1", "11e-1", "0.011E+2"], ["-1.1", "1.1000000000000000001", "[1.1]"]],
  ["EQUALS", "0", ["-0", "0.0e9"], ["false", "null", '""']],
  ["EQUALS", '"1.10"', ['"1.10"', "1.1"], ['"1.1"']],
  ["EQUALS", '"a\\u0000b"', ['"\\u0061\\u0000b"'], ['"ab"', '"A\\u0000B"']],
  ["EQUALS", "true", ["true", '"true"'], ["false", "1"]],
  ["EQUALS", "null", ["null", undefined], ['"null"', "0", "{}"]],
  ["EQUALS", '"2027-01-02T03:00:00Z"', ['"2027-01-02T04:30:00.000+01:30"', '"2027-01-02 03:00"'], ['"2027-01-02"']],
  ["EQUALS", '"2027-03-02"', ['"2027-03-01T19:00:00-05"'], ['"2027-02-30"']],
  ["NOT_EQUALS_OR_IS_NULL", "1", ["2", "null", undefined], ["1"]],
  ["IN", '"paid",2', ['"paid"', "2.0"], ['"Paid"', undefined]],
  ["IS_NULL_OR_IN", "1,2", ["2", "null", undefined], ["3"]],
  ["LIKE", '"a_c%\\\\%"', ['"a😀c%"', '"a\\ncde%"'], ['"abcde"', '"ac%"', "null"]],
  ["STARTS_WITH", '"12"', ['"12a"', "123"], ['"a12"', undefined]],
  ["ENDS_WITH", '".eu"', ['"shop.eu"'], ['"shop.eu.com"', "{}"]],
  ["CONTAINS", '"vip"', ['"a vip b"', '["new","vip"]'], ['["vipers"]', '{"vip":1}', undefined]],
  ["LESS_THAN", "10", ["9.99", "-1e400", '"9"'], ["10", "1e400", '"a"', "null", "true"]],
  ["LESS_THAN", '"b"', ['"a"', '"B"'], ['"b"', "1"]],
  ["LESS_THAN_OR_EQUALS", "-5", ["-5", "-6"], ["-4"]],
  ["GREATER_THAN", '"2027-01-02T03:00:00Z"', ['"2027-01-02T03:00:00.000001Z"'], ['"2027-01-02T04:00:00+02:00"']],
  ["GREATER_THAN_OR_EQUALS", '"9"', ['"10.50"', "9"], ["8", undefined]],
  ["IS_BLANK", "", ["null", '""', undefined], ["0", "false", '" "', "[]"]],
  ["BETWEEN", "1,3", ["1", "2", "3.0"], ["0.9", "3.0000000000000000001", undefined]],
  ["TRUE", "", ["0", undefined], []],
];

const negationOf = (operator) =>
  ({ IS_BLANK: "IS_NOT_BLANK", TRUE: "FALSE" })[operator] ?? operatorNames.find((name) => name === `NOT_${operator}`);

test.each(cases)("%s %s, and its negation", (operator, values, matching, others) => {
  const negation = negationOf(operator);
  for (const field of [...matching, ...others]) {
    expect(holds(field, operator, values), field).toBe(matching.includes(field));
    if (negation) expect(holds(field, negation, values), field).toBe(others.includes(field));
  }
});

test("the cases cover every operator", () => {
  expect(cases.flatMap(([operator]) => [operator, negationOf(operator)])).toEqual(
    expect.arrayContaining(operatorNames),
  );
});

test("groups nest, and an empty one matches everything", () => {
  const filter = {
    ...where("a", 1),
    subFilters: [{ booleanOperator: "OR", subFilters: [where("b", 1), where("c", 1)] }],
  };
  const results = ['{"a":1,"c":1}', '{"a":1}', '{"b":1}', "7"].map((data) => matches(filter, data));
  expect(results).toEqual([true, false, false, false]);
  expect(matches({}, "null")).toBe(true);
  expect(matches({ booleanOperator: "OR", criteria: [] }, "{}")).toBe(true);
});

test("a path follows objects, positions, dotted names and the last of duplicate names", () => {
  expect(matches(where(" items.1.sku\n", "b"), '{"items":[{"sku":"a"},{"sku":"b"}]}')).toBe(true);
  expect(matches(where("http.status.code", 200), '{"http":{},"http.status":{"code":200}}')).toBe(true);
  expect(matches(where("a", 2), '{"a":1,"\\u0061":2}')).toBe(true);
  expect(matches(where("constructor", null), "{}")).toBe(true);
});

test("a field can be compared with another", () => {
  const filter = { criteria: [{ fieldName: "paid", operator: "LESS_THAN", otherFieldName: "order.total" }] };
  expect(matches(filter, '{"paid":9,"order":{"total":10}}')).toBe(true);
  expect(matches(filter, '{"paid":9}')).toBe(false);
});

test("a table event is filtered by its row, or by the old row of a delete", () => {
  const paid = where("status", "paid");
  expect(matches(paid, '{"record":{"status":"paid"},"oldRecord":{"status":"new"}}', "row")).toBe(true);
  expect(matches(paid, '{"record":{"status":"sent"},"oldRecord":{"status":"paid"}}', "row")).toBe(false);
  expect(matches(paid, '{"record":null,"oldRecord":{"status":"paid"}}', "row")).toBe(true);
  expect(matches(paid, '{"record":{"status":"paid"}}')).toBe(false);
});

test("numbers are ordered as scaled integers are", () => {
  const number = fc.tuple(fc.oneof(fc.bigInt(-20n, 20n), fc.bigInt(-(10n ** 25n), 10n ** 25n)), fc.nat(6));
  const written = ([digits, power]) => `${digits}.0e${power - 3}`;
  const scaled = ([digits, power]) => digits * 10n ** BigInt(power);
  fc.assert(
    fc.property(number, number, (a, b) => {
      expect(holds(written(a), "LESS_THAN", written(b))).toBe(scaled(a) < scaled(b));
      expect(holds(written(a), "EQUALS", written(b))).toBe(scaled(a) === scaled(b));
    }),
    seeded,
  );
});

test("LIKE agrees with a regular expression, also across a word of its state", () => {
  const text = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 7 });
  fc.assert(
    fc.property(text("a", "😀", "%", "_"), text("a", "😀", "\n"), fc.nat(70), (pattern, subject, padding) => {
      const prefix = "x".repeat(padding);
      const reference = new RegExp(`^${pattern.replaceAll("%", ".*").replaceAll("_", ".")}$`, "su");
      expect(compileLike(prefix + pattern)(prefix + subject)).toBe(reference.test(subject));
    }),
    seeded,
  );
});

test("LIKE finishes on a pattern that would make a backtracking matcher run for ever", () => {
  expect(compileLike(`${"%a".repeat(127)}%b`)("a".repeat(200_000))).toBe(false);
});
