import { z } from "zod";
import { invalidField } from "./problem.ts";

export const pageFields = {
  limit: z.number().int().min(1).max(250).default(50),
  cursor: z.string().max(1024).optional().describe("The `nextCursor` of the page before."),
};

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({
    data: z.array(item),
    nextCursor: z
      .string()
      .nullable()
      .describe("Null at the end of the list. A page before the end may be short or empty."),
  });
}

/** Takes up to `limit + 1` rows: the extra one only shows that there is a next page. */
export function toPage<Row>(rows: Row[], limit: number, positionOf: (row: Row) => string) {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit), nextCursor: last ? cursorAt(positionOf(last)) : null };
}

export function cursorAt(position: string): string {
  return Buffer.from(position).toString("base64url");
}

/** The position that `toPage` wrote into a cursor, checked against the form that this list's positions have. */
export function readCursor(cursor: string | undefined, form: RegExp): string | undefined {
  if (!cursor) return undefined;
  const position = Buffer.from(cursor, "base64url").toString();
  if (!form.test(position)) throw invalidField("cursor", "Not a cursor of this list.");
  return position;
}
