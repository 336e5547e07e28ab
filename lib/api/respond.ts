import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { stringify } from "../json/raw.ts";
import type { Problem } from "../problem.ts";

export const problemContentType = "application/problem+json";

export const problemSchema = z
  .object({
    type: z.literal("about:blank"),
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Stable, unlike `detail`."),
    detail: z.string(),
    errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document." });

// Headers stay a plain object, which the Node adapter writes without building a `Headers`.
export function jsonResponse(value: unknown, status = 200, headers?: Record<string, string>): Response {
  if (status === 204) return new Response(null, { status });
  return new Response(stringify(value), {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store", ...headers },
  });
}

export function problemResponse({ status, code, message, errors }: Problem, headers?: Record<string, string>) {
  const document: z.output<typeof problemSchema> = {
    type: "about:blank",
    title: STATUS_CODES[status] ?? code,
    status,
    code,
    detail: message,
    errors: errors.length > 0 ? errors : undefined,
  };
  return jsonResponse(document, status, { "content-type": problemContentType, ...headers });
}
