import { storableText } from "../input.ts";

/** A watched table's event wraps its row, and its field paths lead into that row. */
export type DataKind = "plain" | "row";

/** Other path notations are refused because they would match nothing, and a field meant to be hidden would go out. */
export const fieldPathSchema = storableText(256)
  .trim()
  .refine((path) => !path.split(".").includes(""), "Must be field names joined by full stops, such as customer.email.")
  .refine(
    (path) => !/^\$\.|\[[\d*]*\]|(^|\.)\*(\.|$)/.test(path),
    "Must be a plain dotted path with no $, * or brackets, such as items.price or items.0.price.",
  );
