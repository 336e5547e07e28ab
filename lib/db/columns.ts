import type { Sql } from "./database.ts";
import type { Fragment } from "./fragments.ts";

/** The unit separator. Like every control character but tab and the line ends, it is in no text of ours. */
const separator = "\x1f";

/**
 * Passes one column of a batch, as a set for a select list. An empty text becomes null. Joined text costs the client
 * and the server a fraction of what an array does, whose every character is escaped on one side and parsed on the other.
 */
export function columnsOf<Row>(sql: Sql, rows: readonly Row[]) {
  return (read: (row: Row) => string | number | null | undefined): Fragment =>
    sql`nullif(string_to_table(${rows.map(read).join(separator)}::text, E'\\x1f'), '')`;
}
