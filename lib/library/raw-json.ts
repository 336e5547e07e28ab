import { RawJson } from "../json/raw.ts";
import { parseJson } from "../json/syntax.ts";
import { invalidField } from "../problem.ts";

/**
 * JSON text to be published exactly as it is, as the whole of `data` or as a part of it.
 *
 * @example
 * await webhooks.fire("invoice.paid", rawJson('{"amount": 1.10}'));
 */
export function rawJson(text: string): RawJson {
  const trimmed = text.trim();
  parseJson(trimmed);
  if (/\p{Surrogate}/u.test(trimmed)) throw invalidField("data", "Must not contain half of a surrogate pair.");
  return new RawJson(trimmed);
}
