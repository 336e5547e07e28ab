import { cursorAt, toPage } from "../paging.ts";
import type { Sql } from "./database.ts";
import { allOf, type Fragment } from "./fragments.ts";

// Every index on history slows every delivery, so most filters have none. A list reads a bounded stretch of the index
// that it does have, and where few rows match it gives a short page and a cursor to go on from.

/** How many rows a page may read. The first one must be quick; whoever asks for another has chosen to look further. */
export function reachOf(cursor?: string): number {
  return cursor ? 100_000 : 10_000;
}

/**
 * A condition and an order that only an index on these columns and then `id` serves. Given `=` on the first, the planner
 * would walk the primary key for a large tenant, and read everything since that tenant was last active.
 */
export function alongIndex(sql: Sql, key: Record<string, string | undefined>, direction: "asc" | "desc" = "desc") {
  const [first, ...others] = Object.entries(key).flatMap(([column, value]) => (value ? [{ column, value }] : []));
  const way = () => (direction === "asc" ? sql`asc` : sql`desc`);
  return {
    where: allOf(sql, [
      first && sql`${sql(first.column)} in (${first.value}, ${first.value})`,
      ...others.map(({ column, value }) => sql`${sql(column)} = ${value}`),
    ]),
    order: sql`${first ? sql`${sql(first.column)} ${way()},` : sql``} id ${way()}`,
  };
}

export interface Scanned {
  isMatch: boolean;
  /** The scan stopped at this row, with history left to read. */
  isEdge: boolean;
}

/** Of the first `reach` of some ordered rows, up to `limit` that have `is_match` set or are the edge. Reads lazily. */
export function scan(sql: Sql, ordered: Fragment, { reach, limit }: { reach: number; limit: number | null }): Fragment {
  return sql`
    select * from (
      select *, row_number() over (rows unbounded preceding) = ${reach} as is_edge
      from (${ordered} limit ${reach}) as ordered
    ) as scanned
    where is_match or is_edge limit ${limit}`;
}

/** Takes the rows of one or more scans for `limit + 1` rows, in the list's order. */
export function toScannedPage<Row extends Scanned>(rows: Row[], limit: number, positionOf: (row: Row) => string) {
  const edge = rows.find((row) => row.isEdge);
  const matches = (edge ? rows.slice(0, rows.indexOf(edge) + 1) : rows).filter((row) => row.isMatch);
  const { data, nextCursor } = toPage(matches, limit, positionOf);
  return { data, nextCursor: nextCursor ?? (edge ? cursorAt(positionOf(edge)) : null) };
}

/** With `atLeast` if a scan stopped short of the end. */
export async function countScanned(sql: Sql, scanned: Fragment): Promise<{ count: number; atLeast?: true }> {
  const [row] = await sql<{ count: number; isCut: boolean | null }[]>`
    select count(*) filter (where is_match)::int as count, bool_or(is_edge) as is_cut from (${scanned}) as scanned`;
  return { count: row?.count ?? 0, ...(row?.isCut && { atLeast: true }) };
}
