import type { Sql } from "./database.ts";
import type { Fragment } from "./fragments.ts";

// Batches travel as joined text. An array costs several times as much, since each of JSON's quotes is escaped on one
// side and every character is parsed twice on the other.

type Value = string | number | null | undefined;

/** The unit separator. JSON, ids, names, URLs and the texts of an exchange cannot hold it; an application's key can. */
const separator = "\x1f";

/** A `text[]`, in which an empty text is null. A lone null gives an empty array, which `unnest` pads like any other. */
export function joinedArray(sql: Sql, values: readonly Value[]): Fragment {
  if (values.some((value) => typeof value === "string" && value.includes(separator))) {
    throw new RangeError("A text with a unit separator cannot be joined.");
  }
  return sql`string_to_array(${values.join(separator)}::text, chr(31), '')`;
}

/** Each call gives one column of the rows, as a set for a select list. */
export function columnsOf<Row>(sql: Sql, rows: readonly Row[]): (read: (row: Row) => Value) => Fragment {
  return (read) => sql`unnest(${joinedArray(sql, rows.map(read))})`;
}
