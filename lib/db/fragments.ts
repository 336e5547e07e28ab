import type postgres from "postgres";
import type { Sql } from "./database.ts";

export type Fragment = postgres.PendingQuery<postgres.Row[]>;

/** Joins the conditions that apply with `and`. The others stay out of the text, so that the plan suits these. */
export function allOf(sql: Sql, conditions: (Fragment | "" | false | null | undefined)[]): Fragment {
  return conditions.reduce<Fragment>((all, condition) => (condition ? sql`${all} and ${condition}` : all), sql`true`);
}
