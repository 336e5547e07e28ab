import { endOfString, endOfValue, skipSpace } from "./scan.ts";

type Kind = "object" | "array" | "string" | "number" | "boolean" | "null";

export interface Member {
  name: string;
  /** The name as it was written, with its quotes and escapes. */
  nameText: string;
  value: ExactValue;
}

/**
 * A JSON value that stays a slice of its source, so digits, key order and escapes cannot change.
 * A level is split into its children when first asked for, and only then.
 */
class ExactValue {
  #members: Member[] | undefined;
  #items: ExactValue[] | undefined;

  constructor(readonly text: string) {}

  get kind(): Kind {
    return kindByFirstCharacter[this.text.charAt(0)] ?? "number";
  }

  /** What a string holds. For any other value, its source text. */
  get content(): string {
    return this.kind === "string" ? unquote(this.text) : this.text;
  }

  /** In source order, duplicates included. Empty unless this is an object. */
  get members(): readonly Member[] {
    this.#members ??= this.kind === "object" ? splitObject(this.text) : [];
    return this.#members;
  }

  /** Empty unless this is an array. */
  get items(): readonly ExactValue[] {
    this.#items ??= this.kind === "array" ? splitArray(this.text) : [];
    return this.#items;
  }

  /** Of duplicate names the last wins, as it does in `JSON.parse`. */
  get(name: string): ExactValue | undefined {
    return this.members.findLast((member) => member.name === name)?.value;
  }
}

export type { ExactValue };

/** The text must be valid JSON, as a stored event's data is. It is not checked again. */
export function parseExact(text: string): ExactValue {
  return new ExactValue(text.trim());
}

const kindByFirstCharacter: Record<string, Kind> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};

function unquote(text: string): string {
  return text.includes("\\") ? JSON.parse(text) : text.slice(1, -1);
}

function pastSeparator(text: string, from: number): number {
  return skipSpace(text, skipSpace(text, from) + 1);
}

function splitObject(text: string): Member[] {
  const members: Member[] = [];
  for (let at = skipSpace(text, 1); at < text.length - 1; ) {
    const nameText = text.slice(at, endOfString(text, at));
    const start = pastSeparator(text, at + nameText.length);
    const end = endOfValue(text, start);
    members.push({ name: unquote(nameText), nameText, value: new ExactValue(text.slice(start, end)) });
    at = pastSeparator(text, end);
  }
  return members;
}

function splitArray(text: string): ExactValue[] {
  const items: ExactValue[] = [];
  for (let at = skipSpace(text, 1); at < text.length - 1; ) {
    const end = endOfValue(text, at);
    items.push(new ExactValue(text.slice(at, end)));
    at = pastSeparator(text, end);
  }
  return items;
}
