/** How many values each operator takes: exactly that number, or a `list` of one or more. */
export const operators = {
  EQUALS: { label: "equals", values: 1 },
  NOT_EQUALS: { label: "does not equal", values: 1 },
  NOT_EQUALS_OR_IS_NULL: { label: "is null or does not equal", values: 1 },
  IN: { label: "is one of", values: "list" },
  NOT_IN: { label: "is none of", values: "list" },
  IS_NULL_OR_IN: { label: "is null or one of", values: "list" },
  LIKE: { label: "is like", values: 1 },
  NOT_LIKE: { label: "is not like", values: 1 },
  STARTS_WITH: { label: "starts with", values: 1 },
  ENDS_WITH: { label: "ends with", values: 1 },
  CONTAINS: { label: "contains", values: 1 },
  NOT_STARTS_WITH: { label: "does not start with", values: 1 },
  NOT_ENDS_WITH: { label: "does not end with", values: 1 },
  NOT_CONTAINS: { label: "does not contain", values: 1 },
  LESS_THAN: { label: "is less than", values: 1 },
  LESS_THAN_OR_EQUALS: { label: "is at most", values: 1 },
  GREATER_THAN: { label: "is greater than", values: 1 },
  GREATER_THAN_OR_EQUALS: { label: "is at least", values: 1 },
  IS_BLANK: { label: "is blank", values: 0 },
  IS_NOT_BLANK: { label: "is not blank", values: 0 },
  BETWEEN: { label: "is between", values: 2 },
  NOT_BETWEEN: { label: "is not between", values: 2 },
  TRUE: { label: "always matches", values: 0 },
  FALSE: { label: "never matches", values: 0 },
} as const satisfies Record<string, { label: string; values: 0 | 1 | 2 | "list" }>;

export type Operator = keyof typeof operators;

export const operatorNames = Object.keys(operators) as Operator[];
