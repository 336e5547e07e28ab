import { z } from "zod";
import { problemSchema } from "../api/respond.ts";
import { type ExactValue, parseExact } from "../json/exact.ts";
import { RawJson } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { Problem, type ProblemCode } from "../problem.ts";

export interface Reply {
  status: number;
  retryAfter: string | null;
  text: string;
}

/** The operation's output as the library would return it, or its refusal as the library would throw it. */
export function readReply({ status, text }: Reply, output: z.ZodType): unknown {
  if (status === 204) return undefined;
  const body = parseOrNothing(text);
  if (status < 300 && body !== undefined) return withRawJson(output, body, parseExact(text));

  const { data: problem } = problemSchema.safeParse(body);
  if (problem) throw new Problem(problem.code as ProblemCode, problem.detail, problem.errors);
  throw Object.assign(new Error(`The server answered ${status}, and not as Hookwell's API does.`), { status });
}

function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Wherever the schema holds raw JSON, replaces the parsed value with its slice of the reply's text. */
function withRawJson(schema: z.core.$ZodType | undefined, parsed: unknown, source: ExactValue): unknown {
  if (schema instanceof z.ZodPipe && schema.out === rawJsonSchema.out) return new RawJson(source.text);
  if (parsed === null) return null;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) {
    return withRawJson(schema.unwrap(), parsed, source);
  }
  if (schema instanceof z.ZodArray && Array.isArray(parsed)) {
    return source.items.map((item, index) => withRawJson(schema.element, parsed[index], item));
  }
  if (schema instanceof z.ZodObject) {
    const fields = parsed as Record<string, unknown>;
    for (const { name, value } of source.members) fields[name] = withRawJson(schema.shape[name], fields[name], value);
  }
  return parsed;
}
