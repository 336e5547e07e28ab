import { compileLike } from "./like.ts";
import { compare, equal, type Operand, toOperand } from "./operand.ts";
import type { Operator } from "./operators.ts";

type Predicate = (field: Operand) => boolean;
type Builder = (values: Operand[]) => Predicate;

const nothing = toOperand(undefined);

function not(build: Builder): Builder {
  return (values) => {
    const holds = build(values);
    return (field) => !holds(field);
  };
}

function orNull(build: Builder): Builder {
  return (values) => {
    const holds = build(values);
    return (field) => field.kind === "null" || holds(field);
  };
}

function byOrder(holds: (order: number) => boolean): Builder {
  return ([value = nothing]) =>
    (field) =>
      holds(compare(field, value));
}

function byText(build: (value: string) => (text: string) => boolean): Builder {
  return ([value = nothing]) => {
    if (value.text === undefined) return () => false;
    const holds = build(value.text);
    return (field) => field.text !== undefined && holds(field.text);
  };
}

const oneOf: Builder = (values) => (field) => values.some((value) => equal(field, value));
const blank: Builder = () => (field) => field.kind === "null" || field.text === "";
const always: Builder = () => () => true;
const like = byText(compileLike);
const startsWith = byText((prefix) => (text) => text.startsWith(prefix));
const endsWith = byText((suffix) => (text) => text.endsWith(suffix));
const containsText = byText((part) => (text) => text.includes(part));

const contains: Builder = (values) => {
  const isItem = oneOf(values);
  const inText = containsText(values);
  return (field) => inText(field) || (field.source?.items ?? []).some((item) => isItem(toOperand(item)));
};

const between: Builder =
  ([low = nothing, high = nothing]) =>
  (field) =>
    compare(field, low) >= 0 && compare(field, high) <= 0;

/** Each operator, as a function from a criterion's values to the test of its field. */
export const predicates: Record<Operator, Builder> = {
  EQUALS: oneOf,
  NOT_EQUALS: not(oneOf),
  NOT_EQUALS_OR_IS_NULL: orNull(not(oneOf)),
  IN: oneOf,
  NOT_IN: not(oneOf),
  IS_NULL_OR_IN: orNull(oneOf),
  LIKE: like,
  NOT_LIKE: not(like),
  STARTS_WITH: startsWith,
  ENDS_WITH: endsWith,
  CONTAINS: contains,
  NOT_STARTS_WITH: not(startsWith),
  NOT_ENDS_WITH: not(endsWith),
  NOT_CONTAINS: not(contains),
  LESS_THAN: byOrder((order) => order < 0),
  LESS_THAN_OR_EQUALS: byOrder((order) => order <= 0),
  GREATER_THAN: byOrder((order) => order > 0),
  GREATER_THAN_OR_EQUALS: byOrder((order) => order >= 0),
  IS_BLANK: blank,
  IS_NOT_BLANK: not(blank),
  BETWEEN: between,
  NOT_BETWEEN: not(between),
  TRUE: always,
  FALSE: not(always),
};
