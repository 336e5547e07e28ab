import { tokens } from "./scan.ts";

/** Without a cap, deeply nested text would grow with the square of its length. */
const maxIndent = 64;

/** Indents JSON text for a screen. Only white space between tokens changes. */
export function formatJson(text: string): string {
  let formatted = "";
  let depth = 0;
  let previous = "";
  for (const { token } of tokens(text)) {
    const opened = previous === "{" || previous === "[";
    const closing = token === "}" || token === "]";
    if (opened) depth++;
    if (closing) depth = Math.max(depth - 1, 0);
    if (opened !== closing || previous === ",") formatted += `\n${"  ".repeat(Math.min(depth, maxIndent))}`;
    formatted += token === ":" ? ": " : token;
    previous = token;
  }
  return formatted;
}
