import { invalidField } from "../problem.ts";
import { type ExactValue, parseExact } from "./exact.ts";
import { parseJson } from "./syntax.ts";

export { nestsDeeperThan } from "./scan.ts";

const brand = Symbol.for("hookwell.RawJson");

/** Valid JSON text that is passed on as it is, so that its digits, key order and escapes survive. */
export class RawJson {
  constructor(readonly text: string) {}

  get [brand](): true {
    return true;
  }

  /** Next.js bundles its own copy of this module, whose instances have another prototype. */
  static [Symbol.hasInstance](value: unknown): value is RawJson {
    return typeof value === "object" && value !== null && brand in value;
  }
}

/**
 * `JSON.parse`, except that the values at `rawFields` become `RawJson` slices of the text.
 * In a path such as `events.*.data`, the star stands for every item of an array.
 */
export function parseKeepingRaw(text: string, rawFields: readonly string[]): unknown {
  const source = parseExact(text);
  return rawFields.reduce((parsed, field) => keepRaw(parsed, source, field.split(".")), parseJson(text));
}

function keepRaw(parsed: unknown, source: ExactValue, [name, ...rest]: string[]): unknown {
  if (name === undefined) return new RawJson(source.text);
  if (name === "*") {
    return Array.isArray(parsed) ? source.items.map((item, index) => keepRaw(parsed[index], item, rest)) : parsed;
  }
  const child = source.get(name);
  if (!child) return parsed;
  const object = parsed as Record<string, unknown>;
  object[name] = keepRaw(object[name], child, rest);
  return object;
}

/**
 * `JSON.stringify`, except that it splices in a `RawJson`, writes a bigint's digits, and refuses what would
 * silently turn into `null` or `{}`. A property that is undefined is left out.
 */
export function stringify(value: unknown): string {
  return needsNoCare(value, maxDepth) ? JSON.stringify(value) : write(value, []);
}

/** Well short of the call stack's end, and far past what an event may hold. */
const maxDepth = 500;

/** Most values hold nothing that `JSON.stringify` gets wrong, and it is several times as fast as `write`. */
function needsNoCare(value: unknown, depthLeft: number): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return typeof value === "string" || typeof value === "boolean";
  if (value === null || value instanceof Date) return value === null || !Number.isNaN(value.getTime());
  if (depthLeft === 0) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!needsNoCare(item, depthLeft - 1)) return false;
    return true;
  }
  return (
    Object.getPrototypeOf(value) === Object.prototype &&
    Object.values(value).every((member) => member === undefined || needsNoCare(member, depthLeft - 1))
  );
}

function write(given: unknown, ancestors: object[]): string {
  if (given instanceof RawJson) return given.text;
  if (given instanceof Date && Number.isNaN(given.getTime())) return refuse("an invalid date");
  const value = hasToJson(given) ? given.toJSON() : given;
  switch (typeof value) {
    case "string":
      return JSON.stringify(value);
    case "boolean":
    case "bigint":
      return String(value);
    case "number":
      return Number.isFinite(value) ? String(value) : refuse(String(value));
    case "object":
      return value === null ? "null" : writeContainer(value, ancestors);
    default:
      return refuse(value === undefined ? "undefined" : `a ${typeof value}`);
  }
}

function writeContainer(container: object, ancestors: object[]): string {
  if (ancestors.includes(container)) refuse("a value that contains itself");
  if (ancestors.length === maxDepth) throw invalidField("", "Is nested too deeply.");
  // A built-in such as a Map, an Error or a RegExp keeps its content out of its properties' reach.
  const kind = Object.prototype.toString.call(container).slice("[object ".length, -1);
  if (kind !== "Object" && kind !== "Array") refuse(`${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`);

  ancestors.push(container);
  const parts: string[] = [];
  if (Array.isArray(container)) {
    for (const item of container) parts.push(write(item, ancestors));
  } else {
    for (const [name, value] of Object.entries(container)) {
      if (value !== undefined) parts.push(`${JSON.stringify(name)}:${write(value, ancestors)}`);
    }
  }
  ancestors.pop();
  return Array.isArray(container) ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === "object" && value !== null && "toJSON" in value && typeof value.toJSON === "function";
}

function refuse(what: string): never {
  throw invalidField("", `JSON cannot hold ${what}.`);
}
