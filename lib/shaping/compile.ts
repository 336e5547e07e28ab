import type { ExactValue } from "../json/exact.ts";
import type { DataKind } from "./fields.ts";
import { prune, rewriteItems, rewriteMembers, type Selection, selectMember } from "./prune.ts";

type Detail = "full" | "changed_fields" | "keys_only";

interface ShapeRules {
  detail: Detail;
  includeFields: string[] | null;
  excludeFields: string[] | null;
}

type Shape = (data: ExactValue, kind?: DataKind) => string;

/** Null when the rules change nothing, so that routing need not read the payload. An empty list sets no rule. */
export function compileShape({ detail, includeFields, excludeFields }: ShapeRules): Shape | null {
  const selection = { include: includeFields?.length ? includeFields : null, exclude: excludeFields ?? [] };
  if (detail === "full" && selection.include === null && selection.exclude.length === 0) return null;

  return (data, kind = "plain") => {
    if (kind === "row") return shapeRowEvent(data, detail, selection);
    return detail === "keys_only" ? "{}" : (prune(data, selection) ?? "{}");
  };
}

function shapeRowEvent(data: ExactValue, detail: Detail, selection: Selection): string {
  const isUpdate = data.get("record")?.kind === "object" && data.get("oldRecord")?.kind === "object";
  const onlyColumns =
    detail === "changed_fields" && isUpdate
      ? new Set(data.get("changedFields")?.items.map((column) => column.content))
      : null;

  return rewriteMembers(data, ({ name, value }) => {
    if (value.kind === "null") return value.text;
    switch (name) {
      case "record":
      case "oldRecord":
        if (detail === "keys_only") return "null";
        return rewriteMembers(value, (column) =>
          onlyColumns && !onlyColumns.has(column.name)
            ? undefined
            : prune(column.value, selectMember(selection, column.name)),
        );
      case "changedFields":
        return rewriteItems(value, (column) => (selectMember(selection, column.content) ? column.text : undefined));
      case "primaryKey":
        // The key identifies the row, so it needs no inclusion; but an excluded column must not escape through it.
        return prune(value, { include: null, exclude: selection.exclude });
      default:
        return value.text;
    }
  });
}
