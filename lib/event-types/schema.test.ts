import { expect, test } from "vitest";
import { breakingChanges } from "./changes.ts";
import { compileSchema } from "./schema.ts";

const compile = (schema) => compileSchema(JSON.stringify(schema));

const order = {
  type: "object",
  required: ["id"],
  additionalProperties: false,
  properties: {
    id: { type: "integer" },
    state: { enum: ["new", "paid"] },
    items: { type: "array", items: { properties: { "a/b": { type: "string", format: "email" } } } },
  },
};

test.each([
  ['{"id":9007199254740993}', undefined],
  ["{}", { path: "data.id", message: "Required." }],
  ['{"id":"secret"}', { path: "data.id", message: "Must be integer." }],
  ['{"id":1,"a\\u0000":1}', { path: "data.a\\u0000", message: "Unknown field." }],
  ['{"id":1,"items":[{"a/b":"x"}]}', { path: "data.items.0.a/b", message: expect.stringContaining("email") }],
])("checks %s", (data, fault) => {
  expect(compile(order)(data)).toEqual(fault);
});

test.each([
  { $ref: "https://schemas.invalid/order.json" },
  { $ref: "#" },
  { $ref: "#/$defs/a", $defs: { a: { allOf: [{ $ref: "#/$defs/a" }] } } },
  { type: "whole number" },
  { pattern: "(" },
  "text",
  [{}],
])("refuses the schema %j", (schema) => {
  expect(() => compile(schema)).toThrow(/^schema: /);
});

test("takes draft 7 and recursive schemas, and $async passes nothing unchecked", () => {
  const tree = {
    $schema: "http://json-schema.org/draft-07/schema#",
    type: "array",
    items: { $ref: "#" },
    $async: true,
  };
  expect(compile(tree)("[[],[[]]]")).toBeUndefined();
  expect(compile(tree)("[[1]]")).toMatchObject({ path: "data.0.0" });
});

test("a catastrophic pattern is cut off, and after three times in a row is not tried", () => {
  const validate = compile({ pattern: "^(a+)+$" });
  const tooSlow = { message: expect.stringContaining("too long") };
  expect(validate('"aaa"')).toBeUndefined();
  for (let times = 0; times < 3; times++) expect(validate(`"${"a".repeat(60)}!"`)).toMatchObject(tooSlow);
  expect(validate('"aaa"')).toMatchObject(tooSlow);
});

test("only a change that does more than add is reported", () => {
  const changed = (properties, rest) =>
    breakingChanges(order, { ...order, properties: { ...order.properties, ...properties }, ...rest });
  expect(changed({ note: { type: "string" }, state: { enum: ["new", "paid", "void"] } }, { title: "x" })).toEqual([]);
  expect(changed({ id: { type: "string", maxLength: 3 }, state: { enum: ["new"] }, items: undefined })).toEqual([
    "data.id was integer and is now string.",
    "data.id has a different maxLength.",
    "data.state allows fewer values.",
    "data.items was removed.",
  ]);
  expect(changed({}, { required: ["note"] })).toEqual(["data.id is no longer required.", "data.note is now required."]);
});
