import fc from "fast-check";
import { expect, test } from "vitest";
import { readCursor, toPage } from "./paging.ts";

test("following the cursors gives every row once, whatever the positions and the limit", () => {
  const positions = fc.uniqueArray(fc.string({ unit: "binary", minLength: 1 })).map((rows) => rows.sort());
  fc.assert(
    fc.property(positions, fc.integer({ min: 1, max: 5 }), (rows, limit) => {
      const pages = [];
      do {
        const last = readCursor(pages.at(-1)?.nextCursor, /./s) ?? "";
        pages.push(toPage(rows.filter((row) => row > last).slice(0, limit + 1), limit, String));
      } while (pages.at(-1).nextCursor);
      expect(pages.flatMap(({ data }) => data)).toEqual(rows);
      expect(pages).toHaveLength(Math.max(Math.ceil(rows.length / limit), 1));
    }),
    { seed: 8, numRuns: 500 },
  );
});
