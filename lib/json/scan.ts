// These functions find their way through text that is known to be JSON. On any other text they still end.

const quote = 0x22;
const comma = 0x2c;
const backslash = 0x5c;
const space = 0x20;

const opens = (code: number) => code === 0x7b || code === 0x5b;
const closes = (code: number) => code === 0x7d || code === 0x5d;

export function skipSpace(text: string, from: number): number {
  let at = from;
  for (let code = text.charCodeAt(at); code === space || code === 0x0a || code === 0x0d || code === 0x09; ) {
    code = text.charCodeAt(++at);
  }
  return at;
}

/** The offset just past the string whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === backslash) backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** The offset just past the value that begins at `start`. */
export function endOfValue(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first === quote) return endOfString(text, start);
  return opens(first) ? endOfContainer(text, start, Number.POSITIVE_INFINITY) : endOfLiteral(text, start);
}

/** A lone scalar nests 0 deep, and `[]` nests 1 deep. */
export function nestsDeeperThan(text: string, depth: number): boolean {
  const start = skipSpace(text, 0);
  return opens(text.charCodeAt(start)) && endOfContainer(text, start, depth) === tooDeep;
}

/** How deep the text nests, about how many values its outermost `levels` hold, and the longest container among them. */
export function measure(text: string, levels: number) {
  const size = { depth: 0, outerValues: 1, innerLength: 0 };
  for (let at = 0, depth = 0, lastOuter = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (depth <= levels) lastOuter = at;
    else size.innerLength = Math.max(size.innerLength, at - lastOuter);
    if (code === quote) at = endOfString(text, at) - 1;
    else if (opens(code)) size.depth = Math.max(size.depth, ++depth);
    else if (closes(code)) depth--;
    else if (code === comma && depth <= levels) size.outerValues++;
  }
  return size;
}

const tooDeep = -1;

function endOfContainer(text: string, start: number, maxDepth: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) at = endOfString(text, at) - 1;
    else if (opens(code) && ++depth > maxDepth) return tooDeep;
    else if (closes(code) && --depth === 0) return at + 1;
  }
  return text.length;
}

function endOfLiteral(text: string, start: number): number {
  let at = start + 1;
  for (let code = text.charCodeAt(at); code > space && code !== comma && !closes(code); ) {
    code = text.charCodeAt(++at);
  }
  return at;
}

export interface Token {
  token: string;
  start: number;
}

/** Each punctuation mark, string, number and literal, in order. */
export function* tokens(text: string): Generator<Token> {
  for (let start = skipSpace(text, 0); start < text.length; ) {
    const end = "{}[],:".includes(text.charAt(start)) ? start + 1 : endOfValue(text, start);
    yield { token: text.slice(start, end), start };
    start = skipSpace(text, end);
  }
}
