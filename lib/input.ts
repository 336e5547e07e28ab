import { z } from "zod";
import { type FieldError, invalidFields } from "./problem.ts";

/** Text that PostgreSQL stores unchanged: it refuses a NUL, and half a surrogate pair cannot be written as UTF-8. */
export function storableText(maxLength: number) {
  return z
    .string()
    .max(maxLength, `Must be at most ${maxLength} characters.`)
    .refine((text) => !/[\0\p{Surrogate}]/u.test(text), "Must not contain a NUL or half of a surrogate pair.");
}

export const tenantIdSchema = z
  .string()
  .trim()
  .regex(
    /^[A-Za-z0-9][\w.:@+|-]{0,127}$/,
    "Must be up to 128 letters, digits and _ - . : @ + |, starting with a letter or digit.",
  );

export const eventTypeSchema = z
  .string()
  .trim()
  .max(200, "Must be at most 200 characters.")
  .regex(/^[\w:/-]+(\.[\w:/-]+)*$/, "Must be letters, digits and _ - : / in parts joined by full stops.");

export function parseInput<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(given, {
    error: (issue) => (issue.input === undefined ? "Required." : undefined),
  });
  if (error) throw invalidFields(error.issues.flatMap(toFieldErrors).slice(0, maxFieldErrors));
  return data;
}

const maxFieldErrors = 20;

function toFieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code !== "unrecognized_keys") return [{ path: issue.path.join("."), message: issue.message }];
  return issue.keys.map((key) => ({ path: [...issue.path, key.slice(0, 100)].join("."), message: "Unknown field." }));
}
