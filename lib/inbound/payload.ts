import { type ExactValue, parseExact } from "../json/exact.ts";
import { stringify } from "../json/raw.ts";
import { parseJson } from "../json/syntax.ts";
import { decodeUtf8 } from "../json/utf8.ts";

/** Without its parameters, in lower case. */
export function mediaTypeOf(contentType = ""): string {
  return contentType.replace(/;.*/s, "").trim().toLowerCase();
}

export function isJsonType(mediaType: string): boolean {
  return /(^|[/+])json$/.test(mediaType);
}

/** JSON keeps its text, a form becomes an object, and any other text becomes a string. */
export function readPayload(body: Uint8Array, contentType: string | undefined): ExactValue {
  const text = decodeUtf8(body);
  const mediaType = mediaTypeOf(contentType);
  if (text.trim() === "") return parseExact("null");
  if (isJsonType(mediaType)) return readJson(text);
  // `curl -d` calls JSON a form, and `fetch` calls it plain text.
  if (isJsonContainer(text)) return parseExact(text);
  return parseExact(mediaType === "application/x-www-form-urlencoded" ? formToJson(text) : stringify(text));
}

export function readJson(text: string): ExactValue {
  parseJson(text);
  return parseExact(text);
}

function isJsonContainer(text: string): boolean {
  try {
    return /^\s*[{[]/.test(text) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

function formToJson(text: string): string {
  const fields = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(text.trim())) {
    const values = fields.get(name) ?? [];
    values.push(value);
    fields.set(name, values);
  }
  // GitHub and Slack wrap their JSON in a form of this one field.
  const [payload, ...others] = (fields.size === 1 && fields.get("payload")) || [];
  if (payload && others.length === 0 && isJsonContainer(payload)) return payload;
  const members = [...fields].map(([name, all]) => `${stringify(name)}:${stringify(all.length === 1 ? all[0] : all)}`);
  return `{${members.join(",")}}`;
}

/** A member that is a string or a number, and not empty. */
export function textAt(value: ExactValue | undefined, name: string): string | undefined {
  const member = value?.get(name);
  return member?.kind === "string" || member?.kind === "number" ? member.content || undefined : undefined;
}
