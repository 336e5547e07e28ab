import type { Operator } from "@/lib/filters/operators.ts";
import type { ExactValue } from "@/lib/json/exact.ts";

/** Values stay as they were typed, so a number never passes through a JavaScript number. */
export interface Criterion {
  fieldName: string;
  operator: Operator;
  values: string[];
  /** Null when it compares with values. */
  otherFieldName: string | null;
}

export interface Group {
  booleanOperator: "AND" | "OR";
  criteria: Criterion[];
  subFilters: Group[];
}

export const newCriterion: Criterion = { fieldName: "", operator: "EQUALS", values: [""], otherFieldName: null };
export const emptyGroup: Group = { booleanOperator: "AND", criteria: [], subFilters: [] };

function isJsonScalar(text: string): boolean {
  try {
    const value = JSON.parse(text);
    return value === null || typeof value !== "object";
  } catch {
    return false;
  }
}

/** A number, `true`, `false`, `null` or a quoted string stands for itself. Anything else is a string. */
function jsonOfValue(typed: string): string {
  return isJsonScalar(typed) ? typed : JSON.stringify(typed);
}

/** A string goes without its quotes, unless it would then be read back as something else. */
function typedFormOf({ kind, text, content }: ExactValue): string {
  const isPlain = kind === "string" && /^\S(.*\S)?$/.test(content) && !isJsonScalar(content);
  return isPlain ? content : text;
}

function jsonOfCriterion({ fieldName, operator, values, otherFieldName }: Criterion): string {
  const typed = values.map((value) => value.trim()).filter(Boolean);
  const members = [
    fieldName.trim() && `"fieldName":${JSON.stringify(fieldName.trim())}`,
    `"operator":"${operator}"`,
    otherFieldName !== null && `"otherFieldName":${JSON.stringify(otherFieldName.trim())}`,
    otherFieldName === null && typed.length > 0 && `"values":[${typed.map(jsonOfValue)}]`,
  ];
  return `{${members.filter(Boolean)}}`;
}

function jsonOfGroup({ booleanOperator, criteria, subFilters }: Group): string {
  const nested = subFilters.length > 0 ? `,"subFilters":[${subFilters.map(jsonOfGroup)}]` : "";
  return `{"booleanOperator":"${booleanOperator}","criteria":[${criteria.map(jsonOfCriterion)}]${nested}}`;
}

export function isEmpty({ criteria, subFilters }: Group): boolean {
  return criteria.length + subFilters.length === 0;
}

export function jsonOfFilter(filter: Group): string {
  return isEmpty(filter) ? "null" : jsonOfGroup(filter);
}

/** Takes a stored filter, which is known to be valid. */
export function groupOf(filter: ExactValue): Group {
  const textAt = (value: ExactValue, name: string) => {
    const member = value.get(name);
    return member?.kind === "string" ? member.content : null;
  };
  return {
    booleanOperator: textAt(filter, "booleanOperator") === "OR" ? "OR" : "AND",
    criteria: (filter.get("criteria")?.items ?? []).map((criterion) => ({
      fieldName: textAt(criterion, "fieldName") ?? "",
      operator: textAt(criterion, "operator") as Operator,
      values: criterion.get("values")?.items.map(typedFormOf) ?? [],
      otherFieldName: textAt(criterion, "otherFieldName"),
    })),
    subFilters: filter.get("subFilters")?.items.map(groupOf) ?? [],
  };
}

export function countCriteria({ criteria, subFilters }: Group): number {
  return subFilters.reduce((sum, group) => sum + countCriteria(group), criteria.length);
}
