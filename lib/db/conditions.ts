import { type Column, eq, ilike, lt, or, type SQL } from "drizzle-orm";
import { type IdPrefix, idPattern } from "../ids.ts";
import { readCursor } from "../paging.ts";

// Conditions for lists. Each is undefined when its value was not given, and Drizzle's `and` then leaves it out.

export function equalsIfGiven(column: Column, value: string | boolean | undefined): SQL | undefined {
  return value === undefined ? undefined : eq(column, value);
}

/** Whatever the case. A `%` or `_` in the text stands for itself. */
export function anyContains(columns: Column[], text: string | undefined): SQL | undefined {
  if (!text) return undefined;
  const pattern = `%${text.replace(/[\\%_]/g, "\\$&")}%`;
  return or(...columns.map((column) => ilike(column, pattern)));
}

/** The rows of the next page, in a list that is newest first by id. */
export function afterIdCursor(column: Column, prefix: IdPrefix, cursor: string | undefined): SQL | undefined {
  const lastId = readCursor(cursor, idPattern(prefix));
  return lastId === undefined ? undefined : lt(column, lastId);
}
