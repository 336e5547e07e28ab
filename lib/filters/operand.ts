import type { ExactValue } from "../json/exact.ts";
import { compareDecimals, type Decimal, order, parseDecimal } from "./decimal.ts";
import { compareInstants, type Instant, parseInstant } from "./instant.ts";

/** One side of a comparison, read once in each way that it can be compared. A missing field is null. */
export interface Operand {
  kind: ExactValue["kind"];
  /** Undefined for null, an object or an array. */
  text: string | undefined;
  number: Decimal | undefined;
  instant: Instant | undefined;
  source: ExactValue | undefined;
}

export function toOperand(source: ExactValue | undefined): Operand {
  const kind = source?.kind ?? "null";
  const text = kind === "null" || kind === "object" || kind === "array" ? undefined : source?.content;
  if (text === undefined) return { kind, text, number: undefined, instant: undefined, source };
  return { kind, text, number: parseDecimal(text), instant: parseInstant(text), source };
}

export function equal(a: Operand, b: Operand): boolean {
  if (a.kind === "null" || b.kind === "null") return a.kind === b.kind;
  // Two strings such as "1.10" and "1.1" may be versions or codes, so only a real number makes equality numeric.
  if (a.kind === "number" || b.kind === "number" || (a.instant && b.instant)) return compare(a, b) === 0;
  return a.text !== undefined && a.text === b.text;
}

/** NaN when the two have no order, which makes every comparison of the result false. */
export function compare(a: Operand, b: Operand): number {
  if (a.number && b.number) return compareDecimals(a.number, b.number);
  if (a.instant && b.instant) return compareInstants(a.instant, b.instant);
  return a.kind === "string" && b.kind === "string" ? order(a.text ?? "", b.text ?? "") : Number.NaN;
}
