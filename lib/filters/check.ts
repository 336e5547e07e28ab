import { z } from "zod";
import { parseInput } from "../input.ts";
import { type ExactValue, parseExact } from "../json/exact.ts";
import { parseJson } from "../json/syntax.ts";
import { type FieldError, invalidField, isProblem } from "../problem.ts";
import { fieldPathSchema } from "../shaping/fields.ts";
import { type Operator, operatorNames, operators } from "./operators.ts";

const maxCriteria = 100;
const maxSubFilters = 100;
const maxDepth = 8;
const maxValues = 1000;
const maxPatternLength = 256;
const maxLength = 64 * 1024;

/** What is wrong with a filter, with paths relative to it. Empty when it can be saved. */
export function checkFilter(json: string): FieldError[] {
  try {
    if (json.length > maxLength) throw invalidField("", `A filter may be at most ${maxLength} characters long.`);
    const filter = parseJson(json);
    checkSize(parseExact(json));
    parseInput(filterSchema, filter);
    return [];
  } catch (error) {
    if (!isProblem(error)) throw error;
    return error.errors.length > 0 ? error.errors : [{ path: "", message: error.message }];
  }
}

/** Comes before the schema, whose recursion it bounds. */
function checkSize(filter: ExactValue): void {
  let criteria = 0;
  let subFilters = 0;
  for (let depth = 1, level = [filter]; level.length > 0; depth++) {
    if (depth > maxDepth) throw invalidField("subFilters", `A filter may be nested at most ${maxDepth} deep.`);
    criteria += level.flatMap((group) => group.get("criteria")?.items ?? []).length;
    level = level.flatMap((group) => group.get("subFilters")?.items ?? []);
    subFilters += level.length;
  }
  if (criteria > maxCriteria) throw invalidField("criteria", `A filter may have at most ${maxCriteria} criteria.`);
  if (subFilters > maxSubFilters) {
    throw invalidField("subFilters", `A filter may have at most ${maxSubFilters} sub-filters.`);
  }
}

const valueSchema = z.custom<string | number | boolean | null>(
  (value) => value === null || typeof value !== "object",
  "Must be a string, a number, true, false or null.",
);

const criterionFields = z.strictObject({
  fieldName: fieldPathSchema.nullish(),
  operator: z.enum(operatorNames, `Must be one of ${operatorNames.join(", ")}.`),
  values: z.array(valueSchema).max(maxValues, `Must have at most ${maxValues} values.`).nullish(),
  otherFieldName: fieldPathSchema.nullish(),
});

const criterionSchema = criterionFields.superRefine((criterion, context) => {
  const fault = findFault(criterion);
  if (fault) context.addIssue({ code: "custom", path: [fault.path], message: fault.message });
});

const filterSchema = z.strictObject({
  booleanOperator: z.enum(["AND", "OR"], "Must be AND or OR.").nullish(),
  criteria: z.array(criterionSchema).nullish(),
  get subFilters() {
    return z.array(filterSchema).nullish();
  },
});

const countInWords = { 0: "no values", 1: "one value", 2: "two values", list: "one value or more" };

function findFault(criterion: z.output<typeof criterionFields>): FieldError | undefined {
  const { fieldName, operator, otherFieldName } = criterion;
  const values = criterion.values ?? [];
  const wanted = operators[operator].values;
  const isPattern = operator === "LIKE" || operator === "NOT_LIKE";

  if (fieldName == null && operator !== "TRUE" && operator !== "FALSE") {
    return { path: "fieldName", message: "Required." };
  }
  if (otherFieldName != null) {
    if (wanted !== 1 || isPattern) return { path: "otherFieldName", message: `${operator} cannot compare two fields.` };
    return values.length > 0 ? { path: "values", message: "Give values or otherFieldName, not both." } : undefined;
  }
  if (wanted === "list" ? values.length === 0 : values.length !== wanted) {
    return { path: "values", message: `${operator} takes ${countInWords[wanted]}.` };
  }
  if (isPattern && String(values[0]).length > maxPatternLength) {
    return { path: "values", message: `A pattern may be at most ${maxPatternLength} characters long.` };
  }
  if (values.includes(null) && !testsEquality(operator)) {
    return { path: "values", message: `${operator} cannot compare with null. Use IS_BLANK to find a missing field.` };
  }
  return undefined;
}

function testsEquality(operator: Operator): boolean {
  return operators[operator].values === "list" || /^(NOT_)?EQUALS/.test(operator);
}
