import type { HonoRequest } from "hono";
import { parseKeepingRaw } from "../json/raw.ts";
import { decodeUtf8 } from "../json/utf8.ts";
import { invalidField, isProblem, Problem } from "../problem.ts";
import type { Route } from "./route.ts";

/** Every body is JSON, whatever its content type says: `curl -d` calls it a form. */
export async function readBody(request: HonoRequest, { maxBodyBytes, rawFields }: Route): Promise<object> {
  const text = decodeUtf8(await readBytes(request, maxBodyBytes));
  if (text.trim() === "") return {};
  const body = parseKeepingRaw(text, rawFields);
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw invalidField("", "The body must be a JSON object.");
}

export function readBytes(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  return readUpTo(request, maxBytes).catch(explainBrokenUpload);
}

async function readUpTo(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  const declaredBytes = request.header("content-length");
  if (declaredBytes !== undefined) {
    if (Number(declaredBytes) > maxBytes) throw tooLarge(maxBytes);
    // The server reads no further than the declared length, and this spares the cost of a web stream.
    return new Uint8Array(await request.raw.arrayBuffer());
  }

  const reader = request.raw.body?.getReader();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    bytes += chunk.value.length;
    if (bytes > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk.value);
  }
  return Buffer.concat(chunks);
}

function tooLarge(maxBytes: number): Problem {
  return new Problem("too_large", `The body is larger than this route's limit of ${maxBytes} bytes.`);
}

function explainBrokenUpload(error: unknown): never {
  throw isProblem(error) ? error : new Problem("invalid_json", "The body was cut off.");
}
