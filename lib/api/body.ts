import type { HonoRequest } from "hono";
import { parseKeepingRaw } from "../json/raw.ts";
import { measure } from "../json/scan.ts";
import { decodeUtf8 } from "../json/utf8.ts";
import { invalidField, isProblem, Problem } from "../problem.ts";
import type { Route } from "./route.ts";

const smallBodyBytes = 64 * 1024;

/** Of all unfinished large uploads together. Only bytes that have come count, so declaring a length reserves nothing. */
const maxUploadingBytes = 64 * 1024 * 1024;
let uploadingBytes = 0;

/** Only the routes that take events' data admit more. */
const cheapToParse = 256 * 1024;

/** Far past what any request may hold, so that a near miss still gets its own field's refusal. */
const absurd = { depth: 1000, outerValues: 20_000, innerLength: 2 * 1024 * 1024 };

/** Every body is JSON, whatever its content type says: `curl -d` calls it a form. */
export async function readBody(request: HonoRequest, { maxBodyBytes, rawFields }: Route): Promise<object> {
  const text = decodeUtf8(await readBytes(request, maxBodyBytes));
  if (text.trim() === "") return {};
  if (text.length > cheapToParse) checkShape(text, rawFields);
  const body = parseKeepingRaw(text, rawFields);
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw invalidField("", "The body must be a JSON object.");
}

/** A few megabytes of `{},` would fill the heap with objects, and then with what is wrong with each. */
function checkShape(text: string, rawFields: string[]): void {
  const levelsAroundData = Math.max(1, ...rawFields.map((field) => field.split(".").length));
  const { depth, outerValues, innerLength } = measure(text, levelsAroundData);
  if (depth > absurd.depth) throw invalidField("", "The body is nested deeper than the limit of 64 for data.");
  if (innerLength > absurd.innerLength) throw new Problem("too_large", "An event's data is over the limit of 1 MiB.");
  if (outerValues > absurd.outerValues) {
    throw invalidField("", "The body has too many fields or items. The limit for a batch is 1,000 events.");
  }
}

export function readBytes(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  return readUpTo(request, maxBytes).catch(explainBrokenUpload);
}

async function readUpTo(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  const declaredBytes = Number(request.header("content-length"));
  if (declaredBytes > maxBytes) throw tooLarge(maxBytes);
  // The server reads no further than the declared length, and this spares the cost of a web stream.
  if (declaredBytes <= smallBodyBytes) return new Uint8Array(await request.raw.arrayBuffer());

  const reader = request.raw.body?.getReader();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  let isRefused = false;
  const letGo = () => {
    for (const chunk of chunks.splice(0)) uploadingBytes -= chunk.length;
  };
  try {
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      bytes += chunk.value.length;
      if (bytes > maxBytes) throw tooLarge(maxBytes);
      // A refused body is still read to its end, or the client would see a broken connection and not the answer.
      isRefused ||= bytes > smallBodyBytes && uploadingBytes > maxUploadingBytes;
      chunks.push(chunk.value);
      uploadingBytes += chunk.value.length;
      if (isRefused) letGo();
    }
    if (isRefused) throw new Problem("rate_limited", "Too many large bodies are being uploaded. Try again shortly.");
    return Buffer.concat(chunks);
  } finally {
    letGo();
  }
}

function tooLarge(maxBytes: number): Problem {
  return new Problem("too_large", `The body is larger than this route's limit of ${maxBytes} bytes.`);
}

function explainBrokenUpload(error: unknown): never {
  throw isProblem(error) ? error : new Problem("invalid_json", "The body was cut off.");
}
