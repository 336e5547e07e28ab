import { z } from "zod";
import { firstIdAt, type IdPrefix } from "../ids.ts";

const timeSchema = z
  .string()
  .trim()
  // The plus of an offset that was typed into a query unescaped arrives as a space.
  .overwrite((text) => text.replace(/(?<=T[\d:.]+) (?=\d\d:\d\d$)/, "+"))
  .check(z.iso.datetime({ offset: true, error: "Must be a time with its offset, such as 2027-01-02T03:04:05Z." }));

export const timeRangeFields = {
  since: timeSchema.optional().describe("From this time on."),
  until: timeSchema.optional().describe("Before this time."),
};

/** The ids of what was made in the range: `first` and up, below `end`. */
export function idRange(prefix: IdPrefix, { since, until }: { since?: string; until?: string }) {
  return { first: since && firstIdAt(prefix, new Date(since)), end: until && firstIdAt(prefix, new Date(until)) };
}
