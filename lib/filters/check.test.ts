import { expect, test } from "vitest";
import { checkFilter } from "./check.ts";

const check = (filter) => checkFilter(JSON.stringify(filter));
const nested = (depth) => (depth === 1 ? {} : { subFilters: [nested(depth - 1)] });
const always = (length) => ({ criteria: Array(length).fill({ operator: "TRUE" }) });

test.each([
  [{ operator: "equals" }, "operator", "Must be one of EQUALS, NOT_EQUALS,"],
  [{ fieldName: undefined }, "fieldName", "Required."],
  [{ fieldName: "a..b" }, "fieldName", "joined by full stops"],
  [{ fieldName: "items[0].sku" }, "fieldName", "items.0.price"],
  [{ value: 1 }, "value", "Unknown field."],
  [{ values: [] }, "values", "EQUALS takes one value."],
  [{ values: [{}] }, "values.0", "Must be a string, a number"],
  [{ operator: "BETWEEN" }, "values", "BETWEEN takes two values."],
  [{ operator: "IN", values: [] }, "values", "IN takes one value or more."],
  [{ operator: "IS_BLANK" }, "values", "IS_BLANK takes no values."],
  [{ operator: "LESS_THAN_OR_EQUALS", values: [null] }, "values", "cannot compare with null"],
  [{ operator: "LIKE", values: ["%".repeat(257)] }, "values", "at most 256 characters"],
  [{ otherFieldName: "b" }, "values", "not both"],
  [{ operator: "LIKE", values: [], otherFieldName: "b" }, "otherFieldName", "LIKE cannot compare two fields."],
])("refuses a criterion with %j", (change, path, message) => {
  const criterion = { fieldName: "a", operator: "EQUALS", values: [1], ...change };
  expect(check({ subFilters: [{ criteria: [criterion] }] })).toEqual([
    { path: `subFilters.0.criteria.0.${path}`, message: expect.stringContaining(message) },
  ]);
});

test("accepts a filter at each limit", () => {
  expect(check(nested(8))).toEqual([]);
  expect(check({ ...always(60), subFilters: [always(40)] })).toEqual([]);
});

test.each([
  [nested(9), "at most 8 deep"],
  [nested(1000), "at most 8 deep"],
  [{ ...always(60), subFilters: [always(41)] }, "at most 100 criteria"],
  [{ subFilters: Array(101).fill({}) }, "at most 100 sub-filters"],
  ["x".repeat(70_000), "at most 65536 characters"],
  [{ booleanOperator: "XOR" }, "Must be AND or OR."],
  [[], "expected object"],
])("names the fault in filter %#", (filter, message) => {
  expect(check(filter)).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test("reports text that is not JSON", () => {
  expect(checkFilter("{criteria")).toEqual([{ path: "", message: expect.stringContaining("line 1, column 2") }]);
});
