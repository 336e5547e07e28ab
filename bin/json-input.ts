import { checkDataLimits, mebibyte } from "../lib/events/new-event.ts";
import { RawJson } from "../lib/json/raw.ts";
import { parseJson } from "../lib/json/syntax.ts";
import { isProblem, SetupError } from "../lib/problem.ts";

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Leaves room for white space around data that is at its limit. */
const maxTextLength = 2 * mebibyte;

/**
 * Yields the values of JSON Lines as they arrive, or the one value of a JSON document. No flag has to say which: a
 * document whose first line is valid by itself has no second.
 */
export async function* readJsonValues(chunks: Chunks): AsyncGenerator<RawJson[]> {
  let format: "lines" | "document" | undefined;
  let document = "";
  let number = 0;
  for await (const lines of readLines(chunks)) {
    const values: RawJson[] = [];
    for (const line of lines) {
      number++;
      if (line.trim()) format ??= isJson(line.trim()) ? "lines" : "document";
      if (format !== "lines") document = bounded(`${document}${line}\n`);
      else if (line.trim()) values.push(toData(line, number));
    }
    if (values.length > 0) yield values;
  }
  if (format === "document") yield [toData(document)];
}

async function* readLines(chunks: Chunks): AsyncGenerator<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new SetupError("The input is not UTF-8. Save it as UTF-8, and send it again.");
    }
  };
  let unfinished = "";
  for await (const chunk of chunks) {
    // A last carriage return may be half of a line break.
    const lines = (unfinished + decode(chunk)).split(/\r?\n|\r(?!$)/);
    unfinished = bounded(lines.pop() ?? "");
    yield lines;
  }
  yield [unfinished + decode()];
}

function toData(text: string, lineNumber?: number): RawJson {
  try {
    if (!isJson(text.trim())) parseJson(text);
    checkDataLimits(text.trim());
    return new RawJson(text.trim());
  } catch (error) {
    if (!isProblem(error) || lineNumber === undefined) throw error;
    throw new SetupError(`Line ${lineNumber}: ${error.message.replace("line 1, ", "")}`);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function bounded(text: string): string {
  if (text.length <= maxTextLength) return text;
  throw new SetupError("Larger than the limit of 1 MiB for an event's data. For many events, put one on each line.");
}
