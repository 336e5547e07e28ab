import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { parseInput } from "../input.ts";
import { parseExact } from "./exact.ts";
import { formatJson } from "./format.ts";
import { nestsDeeperThan, parseKeepingRaw, RawJson, stringify } from "./raw.ts";
import { rawJsonSchema } from "./raw-schema.ts";

const seeded = { seed: 20, numRuns: 500 };
const fragile = '{"z":1,"10":2,"2":3,"id":9007199254740993,"amount":1.10,"nul":"a\\u0000b"}';
const spacedJson = fc
  .tuple(fc.jsonValue({ stringUnit: "binary-ascii" }), fc.constantFrom("", " ", "\t", "\r\n"))
  .map(([value, space]) => JSON.stringify(value, null, space));

function rebuild(value) {
  if (value.kind === "array") return value.items.map(rebuild);
  if (value.kind === "object") return Object.fromEntries(value.members.map((m) => [m.name, rebuild(m.value)]));
  return value.kind === "string" ? value.content : JSON.parse(value.text);
}

const folder = new URL("./fixtures/", import.meta.url);
test.each(readdirSync(folder).filter((name) => name.endsWith(".json")))("%s is carried unchanged", (name) => {
  const text = readFileSync(new URL(name, folder), "utf8");
  const parsed = parseKeepingRaw(`{"data":${text},"after":1}`, ["data"]);
  expect(stringify(parsed)).toBe(`{"data":${text.trim()},"after":1}`);
  expect(rebuild(parseExact(text))).toEqual(JSON.parse(text));
  expect(JSON.parse(formatJson(text))).toEqual(JSON.parse(text));
});

describe("parseKeepingRaw", () => {
  test("slices each event of a batch, and leaves other shapes to validation", () => {
    const text = `{"events": [{"data": ${fragile}}, {"type": "a"}, 7, null, {"data" : null }]}`;
    expect(parseKeepingRaw(text, ["data", "events.*.data"])).toStrictEqual({
      events: [{ data: new RawJson(fragile) }, { type: "a" }, 7, null, { data: new RawJson("null") }],
    });
    expect(parseKeepingRaw('{"events":{"*":{"data":1}}}', ["events.*.data"])).toEqual({ events: { "*": { data: 1 } } });
  });

  test("reads escaped and duplicate names as JSON.parse does", () => {
    expect(parseKeepingRaw('{"data":1,"d\\u0061ta":2.0}', ["data"]).data.text).toBe("2.0");
  });

  test("takes any depth without recursion", () => {
    const deep = "[".repeat(200_000) + "]".repeat(200_000);
    expect(parseKeepingRaw(`{"data":${deep}}`, ["data"]).data.text).toBe(deep);
  });

  test.each([
    ["", "the text is empty"],
    ['{"password": hunter2}', "expected a value at line 1, column 14"],
    ['{\r\n  "a": [],\r\n}', "expected a name in double quotes at line 3, column 1"],
    ['{"a" 1}', "expected a colon at line 1, column 6"],
    ["[1}", "expected a comma or a closing bracket at line 1, column 3"],
    ["{} {}", "expected nothing more at line 1, column 4"],
    ['["a\nb"]', "a string with a bad escape, a control character or no end at line 1, column 2"],
    ['{"a":', "expected a value at line 1, column 6, where the text ends"],
  ])("says where %j goes wrong without quoting it", (text, fault) => {
    expect(() => parseKeepingRaw(text, [])).toThrow(
      expect.objectContaining({ code: "invalid_json", message: `Not valid JSON: ${fault}.` }),
    );
  });
});

describe("rawJsonSchema", () => {
  const schema = z.strictObject({ data: rawJsonSchema });
  const cycle = {};
  cycle.self = [cycle];

  test("writes bigints, dates and raw parts exactly", () => {
    const shared = [1];
    const data = { id: 2n ** 64n, at: new Date(0), skipped: undefined, raw: new RawJson("1.10"), a: shared, b: shared };
    expect(parseInput(schema, { data }).data.text).toBe(
      '{"id":18446744073709551616,"at":"1970-01-01T00:00:00.000Z","raw":1.10,"a":[1],"b":[1]}',
    );
  });

  test.each([
    [undefined, "Required."],
    [[undefined], "JSON cannot hold undefined."],
    [{ a: Number.NaN }, "JSON cannot hold NaN."],
    [Number.POSITIVE_INFINITY, "JSON cannot hold Infinity."],
    [cycle, "JSON cannot hold a value that contains itself."],
    [new Map(), "JSON cannot hold a Map."],
    [{ cause: new TypeError("lost") }, "JSON cannot hold an Error."],
    [/lost/, "JSON cannot hold a RegExp."],
    [new ArrayBuffer(1), "JSON cannot hold an ArrayBuffer."],
    [new URLSearchParams("a=1"), "JSON cannot hold a URLSearchParams."],
    [() => {}, "JSON cannot hold a function."],
    [new Date("never"), "JSON cannot hold an invalid date."],
    [JSON.parse("[".repeat(600) + "]".repeat(600)), "Is nested too deeply."],
  ])("refuses case %#", (data, message) => {
    expect(() => parseInput(schema, { data })).toThrow(`data: ${message}`);
  });

  test("requires the field, unless it is optional", () => {
    expect(() => parseInput(schema, {})).toThrow("data: Required.");
    expect(parseInput(schema.partial(), {})).toEqual({});
  });

  test("knows a RawJson from another copy of the module, but not a look-alike", async () => {
    vi.resetModules();
    const copy = await import("./raw.ts");
    expect(copy.RawJson).not.toBe(RawJson);
    expect(rawJsonSchema.parse(new copy.RawJson("1.0")).text).toBe("1.0");
    expect(rawJsonSchema.parse({ text: "1.0" }).text).toBe('{"text":"1.0"}');
  });

  test.each(["input", "output"])("has a JSON Schema for %s", (io) => {
    expect(z.toJSONSchema(schema, { io, unrepresentable: "any" })).toMatchObject({
      properties: { data: {} },
      required: ["data"],
    });
  });
});

test("formatJson leaves digits, key order and escapes alone", () => {
  expect(formatJson('{"2":1.10,"1":["\\u0041,{",{ }],"e":[]}')).toBe(
    '{\n  "2": 1.10,\n  "1": [\n    "\\u0041,{",\n    {}\n  ],\n  "e": []\n}',
  );
});

test("every function agrees with the built-in JSON on generated texts", () => {
  const depthOf = (value) =>
    value && typeof value === "object" ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  fc.assert(
    fc.property(spacedJson, fc.nat(4), (text, depth) => {
      const value = JSON.parse(text);
      expect(rebuild(parseExact(text))).toEqual(value);
      expect(stringify(value)).toBe(JSON.stringify(value));
      expect(formatJson(text)).toBe(JSON.stringify(value, null, 2));
      expect(nestsDeeperThan(text, depth)).toBe(depthOf(value) > depth);
      expect(parseKeepingRaw(`{"a":${text},"data": ${text} }`, ["data"]).data.text).toBe(text);
    }),
    seeded,
  );
});
