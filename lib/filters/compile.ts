import { type ExactValue, parseExact } from "../json/exact.ts";
import type { DataKind } from "../shaping/fields.ts";
import { toOperand } from "./operand.ts";
import type { Operator } from "./operators.ts";
import { predicates } from "./predicates.ts";

type Match = (fields: ExactValue) => boolean;

/** The filter must have passed `checkFilter`. */
export function compileFilter(json: string): (data: ExactValue, kind?: DataKind) => boolean {
  const matches = compileGroup(parseExact(json));
  return (data, kind = "plain") => matches(kind === "row" ? rowOf(data) : data);
}

/** A delete has only the old row, and an event that was reduced for its size has only the key. */
export function rowOf(data: ExactValue): ExactValue {
  const rows = ["record", "oldRecord", "primaryKey"].map((name) => data.get(name));
  return rows.find((row) => row?.kind === "object") ?? parseExact("{}");
}

function compileGroup(group: ExactValue): Match {
  const parts = [
    ...(group.get("criteria")?.items ?? []).map(compileCriterion),
    ...(group.get("subFilters")?.items ?? []).map(compileGroup),
  ];
  if (group.get("booleanOperator")?.content === "OR" && parts.length > 0) {
    return (fields) => parts.some((matches) => matches(fields));
  }
  return (fields) => parts.every((matches) => matches(fields));
}

function compileCriterion(criterion: ExactValue): Match {
  const build = predicates[criterion.get("operator")?.content as Operator];
  const path = pathOf(criterion.get("fieldName")) ?? "";
  const otherPath = pathOf(criterion.get("otherFieldName"));
  const read = (fields: ExactValue, at: string) => toOperand(fieldAt(fields, at));
  if (otherPath !== undefined) return (fields) => build([read(fields, otherPath)])(read(fields, path));

  const holds = build((criterion.get("values")?.items ?? []).map(toOperand));
  return (fields) => holds(read(fields, path));
}

function pathOf(name: ExactValue | undefined): string | undefined {
  return name?.kind === "string" ? name.content.trim() : undefined;
}

/** Tries each full stop as the end of a name, since a name may have full stops of its own. */
function fieldAt(value: ExactValue, path: string): ExactValue | undefined {
  for (let dot = path.indexOf("."); dot !== -1; dot = path.indexOf(".", dot + 1)) {
    const child = childOf(value, path.slice(0, dot));
    const found = child && fieldAt(child, path.slice(dot + 1));
    if (found) return found;
  }
  return childOf(value, path);
}

function childOf(value: ExactValue, name: string): ExactValue | undefined {
  return value.kind === "array" && /^\d+$/.test(name) ? value.items[Number(name)] : value.get(name);
}
