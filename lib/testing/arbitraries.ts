import fc from "fast-check";

const oddTexts = [
  ...[
    "",
    " ",
    "\0",
    "a\0b",
    "\ud800",
    "😀",
    "'",
    '"',
    "\\",
    "%",
    "%00",
    "..",
    "*",
    "a\r\nb",
    "__proto__",
    "constructor",
  ],
  ...["null", "-1", "1e999", "system", "x".repeat(300), "é".repeat(2500)],
];
const oddNumbers = [0, -1, 0.5, 2 ** 15, 2 ** 31, 2 ** 53 - 1, 1e300];
const times = [
  "0000-01-01T00:00:00Z",
  "1969-12-31T23:59:59.999999999Z",
  "2030-01-02T03:04:05+23:59",
  "9999-12-31T23:59:59-23:59",
];

const oddText = fc.oneof(fc.constantFrom(...oddTexts), fc.string({ unit: "binary" }));
const anything = fc.oneof(oddText, fc.constantFrom(...oddNumbers, null, true, [], {}), fc.jsonValue({ maxDepth: 2 }));
const mostly = (weight, usual, other) => fc.oneof({ weight, arbitrary: usual }, { weight: 1, arbitrary: other });

/**
 * Values that mostly fit a JSON Schema, with an odd one here and there. `known` has values by the name of their field,
 * for what a schema cannot say, such as which ids exist.
 */
export function valuesFor(schema, known, name = "") {
  const fitting = fittingValues(schema, known, name);
  return mostly(
    20,
    Object.hasOwn(known, name) ? mostly(8, fc.constantFrom(...known[name]), fitting) : fitting,
    anything,
  );
}

function fittingValues({ anyOf, ...schema }, known, name) {
  if (anyOf) {
    const merged = (form) => ({
      ...schema,
      ...form,
      ...(schema.properties && {
        properties: { ...schema.properties, ...form.properties },
        required: [...(schema.required ?? []), ...(form.required ?? [])],
      }),
    });
    return fc.oneof(...anyOf.map((form) => fittingValues(merged(form), known, name)));
  }
  if (schema.enum) return fc.constantFrom(...schema.enum);
  switch (schema.type) {
    case "object":
      return objects(schema, known);
    case "array":
      return fc.array(valuesFor(schema.items ?? {}, known), { minLength: schema.minItems ?? 0, maxLength: 3 });
    case "string":
      if (schema.format === "date-time") return fc.constantFrom(...times);
      return mostly(3, fc.stringMatching(usablePattern(schema.pattern)), oddText);
    case "integer":
    case "number": {
      const { minimum: min = -(2 ** 40), maximum: max = 2 ** 40 } = schema;
      return fc.oneof(fc.constantFrom(min, max), fc.integer({ min, max }));
    }
    case "boolean":
      return fc.boolean();
    case "null":
      return fc.constant(null);
    default:
      return anything;
  }
}

/** Few optional fields at a time, since one bad field would hide what the others do. */
function objects({ properties, required = [], additionalProperties }, known) {
  if (!properties)
    return fc.dictionary(mostly(3, fc.stringMatching(word), oddText), valuesFor(additionalProperties || {}, known), {
      maxKeys: 2,
    });
  const values = Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => [name, valuesFor(schema, known, name)]),
  );
  const optional = Object.keys(values).filter((name) => !required.includes(name));
  return fc
    .subarray(optional, { maxLength: Math.min(optional.length, 3) })
    .chain((chosen) => fc.record(Object.fromEntries([...required, ...chosen].map((name) => [name, values[name]]))));
}

const word = /^[a-z]{1,12}$/;

/** fast-check cannot generate from a pattern that looks ahead. */
function usablePattern(pattern) {
  return pattern && !/\(\?[=!]/.test(pattern) ? new RegExp(pattern) : word;
}
