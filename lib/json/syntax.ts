import { Problem } from "../problem.ts";
import { tokens } from "./scan.ts";

/** `JSON.parse`, whose own message quotes the text, which may hold a secret, and often gives no position. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem("invalid_json", `Not valid JSON: ${describeFault(text)}.`);
  }
}

type Expected = "a value" | "a name in double quotes" | "a colon" | "a comma or a closing bracket" | "nothing more";

function describeFault(text: string): string {
  const closers: string[] = [];
  let expected: Expected = "a value";
  let previous = "";

  for (const { token, start } of tokens(text)) {
    const mayClose: boolean = expected === "a comma or a closing bracket" || previous === "{" || previous === "[";
    const next: Expected | undefined =
      mayClose && token === closers.at(-1) ? close(closers) : advance(expected, token, closers);
    if (!next) {
      const brokenString = token.startsWith('"') && !isScalar(token);
      const fault = brokenString ? "a string with a bad escape, a control character or no end" : `expected ${expected}`;
      return `${fault} at ${position(text, start)}`;
    }
    expected = next;
    previous = token;
  }
  return previous ? `expected ${expected} at ${position(text, text.length)}, where the text ends` : "the text is empty";
}

/** What must follow the token, or undefined when the token cannot stand here. */
function advance(expected: Expected, token: string, closers: string[]): Expected | undefined {
  switch (expected) {
    case "a value":
      if (token !== "{" && token !== "[") return isScalar(token) ? afterValue(closers) : undefined;
      closers.push(token === "{" ? "}" : "]");
      return startOfEntry(closers);
    case "a name in double quotes":
      return token.startsWith('"') && isScalar(token) ? "a colon" : undefined;
    case "a colon":
      return token === ":" ? "a value" : undefined;
    case "a comma or a closing bracket":
      return token === "," ? startOfEntry(closers) : undefined;
    case "nothing more":
      return undefined;
  }
}

function close(closers: string[]): Expected {
  closers.pop();
  return afterValue(closers);
}

function startOfEntry(closers: string[]): Expected {
  return closers.at(-1) === "}" ? "a name in double quotes" : "a value";
}

function afterValue(closers: string[]): Expected {
  return closers.length > 0 ? "a comma or a closing bracket" : "nothing more";
}

function isScalar(token: string): boolean {
  try {
    JSON.parse(token);
    return true;
  } catch {
    return false;
  }
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}`;
}
