import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseExact } from "../json/exact.ts";
import { compileShape } from "./compile.ts";
import { fieldPathSchema } from "./fields.ts";

const unshaped = { detail: "full", includeFields: null, excludeFields: null };
const shape = (rules, data, kind) => compileShape({ ...unshaped, ...rules })(parseExact(data), kind);

test("there is nothing to run when nothing changes", () => {
  expect(compileShape(unshaped)).toBeNull();
  expect(compileShape({ detail: "full", includeFields: [], excludeFields: [] })).toBeNull();
});

test("what is kept keeps its digits, order and escapes", () => {
  const data = '{"z":1.10,"10":9007199254740993,"secret":1,"2":{"\\u0061": "\\u0000"}}';
  expect(shape({ excludeFields: ["secret"] }, data)).toBe(
    '{"z":1.10,"10":9007199254740993,"2":{"\\u0061": "\\u0000"}}',
  );
  expect(shape({ includeFields: ["2.a", "z"] }, data)).toBe('{"z":1.10,"2":{"\\u0061":"\\u0000"}}');
});

test.each([
  ["pin", '{"pin":1,"a":2,"p\\u0069n":3}', '{"a":2}'],
  ["a.pin", '{"a":{"pin":1},"a":{"pin":2,"b":3}}', '{"a":{},"a":{"b":3}}'],
  ["a.pin", '{"a":[{"pin":1},[{"pin":2,"b":3}],4]}', '{"a":[{},[{"b":3}],4]}'],
  ["a.1.pin", '{"a":[{"pin":1},{"pin":2}]}', '{"a":[{"pin":1},{}]}'],
  ["a.pin", '{"a.pin":1,"a.pins":2}', '{"a.pins":2}'],
  ["pin", '[{"pin":1}]', "[{}]"],
  ["pin", '"text"', '"text"'],
])("excluding %s from %s leaks nothing", (path, data, expected) => {
  expect(shape({ excludeFields: [path] }, data)).toBe(expected);
});

test("exclusion wins over inclusion, and a scalar has no fields to include", () => {
  const rules = { includeFields: ["a", "b.c"], excludeFields: ["a.pin"] };
  expect(shape(rules, '{"a":{"pin":1,"x":2},"b":"text","c":3}')).toBe('{"a":{"x":2}}');
  expect(shape(rules, '"text"')).toBe("{}");
});

test("a plain event is whole for changed_fields and empty for keys_only", () => {
  expect(shape({ detail: "changed_fields" }, '{"record": 1.0}')).toBe('{"record": 1.0}');
  expect(shape({ detail: "keys_only" }, '{"id":1}')).toBe("{}");
});

describe("a table event", () => {
  const update = {
    table: "public.orders",
    primaryKey: { id: 1 },
    changedFields: ["status", "pin"],
    record: { id: 1, status: "paid", pin: 2, note: "n" },
    oldRecord: { id: 1, status: "new", pin: 1, note: "n" },
  };
  const shapeRow = (rules, event = update) => JSON.parse(shape(rules, JSON.stringify(event), "row"));

  test("loses an excluded column everywhere", () => {
    expect(shapeRow({ excludeFields: ["pin", "id"] })).toEqual({
      table: "public.orders",
      primaryKey: {},
      changedFields: ["status"],
      record: { status: "paid", note: "n" },
      oldRecord: { status: "new", note: "n" },
    });
  });

  test("keeps its key beside the included columns", () => {
    const expected = { ...update, changedFields: [], record: { note: "n" }, oldRecord: { note: "n" } };
    expect(shapeRow({ includeFields: ["note"] })).toEqual(expected);
  });

  test("has only what an update changed for changed_fields, and all of an insert", () => {
    expect(shapeRow({ detail: "changed_fields" })).toEqual({
      ...update,
      record: { status: "paid", pin: 2 },
      oldRecord: { status: "new", pin: 1 },
    });
    const insert = { ...update, changedFields: null, oldRecord: null };
    expect(shapeRow({ detail: "changed_fields" }, insert)).toEqual(insert);
  });

  test("has no rows for keys_only", () => {
    expect(shapeRow({ detail: "keys_only" })).toEqual({ ...update, record: null, oldRecord: null });
  });
});

test("the leaves that remain are those that a naive reading of the paths allows", () => {
  const name = fc.constantFrom("a", "b", "c");
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, fc.nat(), tie("object"), fc.array(tie("value"), { maxLength: 3 })),
    object: fc.dictionary(name, tie("value")),
  }));
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("."));
  const paths = fc.array(path, { minLength: 1, maxLength: 3 });
  const leaves = (value, at = "") =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, child]) => leaves(child, Array.isArray(value) ? at : `${at}${key}.`))
      : [`${at}=${value}`];
  const isUnder = (leaf, list) => list.some((prefix) => leaf.startsWith(`${prefix}.`));

  fc.assert(
    fc.property(object, fc.option(paths), paths, (data, includeFields, excludeFields) => {
      const shaped = JSON.parse(shape({ includeFields, excludeFields }, JSON.stringify(data, null, 1)));
      const allowed = (leaf) => (!includeFields || isUnder(leaf, includeFields)) && !isUnder(leaf, excludeFields);
      expect(leaves(shaped)).toEqual(leaves(data).filter(allowed));
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test("a path is trimmed, and other notations are refused", () => {
  expect(fieldPathSchema.parse(" Order Items.price\n")).toBe("Order Items.price");
  for (const path of ["", "a.", "$.a", "a.*.b", "a[].b", "a\0"]) {
    expect(fieldPathSchema.safeParse(path).success, path).toBe(false);
  }
});
