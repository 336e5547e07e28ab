import { z } from "zod";
import { isProblem } from "../problem.ts";
import { RawJson, stringify } from "./raw.ts";

// Apart from raw.ts, which browsers load and which should not bring them zod.

/** Takes a `RawJson`, or any value that `stringify` can write. */
export const rawJsonSchema = z.unknown().transform((value, context): RawJson => {
  try {
    return new RawJson(stringify(value));
  } catch (error) {
    if (!isProblem(error)) throw error;
    context.addIssue({ code: "custom", message: value === undefined ? "Required." : error.message, input: value });
    return z.NEVER;
  }
});
