"use client";

import { Plus, X } from "lucide-react";
import { useId } from "react";
import type { operators as allOperators, Operator } from "@/lib/filters/operators.ts";
import { Button } from "../ui/button.tsx";
import { Input, Select } from "../ui/field.tsx";
import { useFieldError } from "../ui/form.tsx";
import type { Criterion } from "./draft.ts";

export type Operators = typeof allOperators;

interface CriterionProps {
  /** Where a refusal finds it, such as `filter.criteria.0`. */
  path: string;
  criterion: Criterion;
  operators: Operators;
  onChange(criterion: Criterion): void;
  onRemove(): void;
}

const isConstant = (operator: Operator) => operator === "TRUE" || operator === "FALSE";
const asCode = { spellCheck: false, className: "font-mono text-xs" };

export function CriterionRow({ path, criterion, operators, onChange, onRemove }: CriterionProps) {
  const { fieldName, operator, values, otherFieldName } = criterion;
  const errorId = useId();
  const error = useFieldError(path);
  const isFieldRefused = useFieldError(`${path}.fieldName`) !== undefined;
  const marked = (isRefused: boolean) => isRefused && { "aria-invalid": true, "aria-describedby": errorId };
  const operandProps = { ...asCode, ...marked(Boolean(error) && !isFieldRefused) };
  const change = (changes: Partial<Criterion>) => onChange({ ...criterion, ...changes });
  const comparesFields = (name: Operator) => operators[name].values === 1 && !name.endsWith("LIKE");

  function choose(choice: string) {
    const [name, toField] = choice.split(" ") as [Operator, string?];
    const wanted = operators[name].values;
    const length = wanted === "list" ? Math.max(values.length, 1) : wanted;
    change({
      operator: name,
      values: Array.from({ length }, (_, index) => values[index] ?? ""),
      otherFieldName: toField ? (otherFieldName ?? "") : null,
      ...(isConstant(name) && { fieldName: "" }),
    });
  }

  const names = Object.keys(operators) as Operator[];
  const isList = operators[operator].values === "list";
  return (
    <div data-field={path} className="@container">
      <div className="flex items-start gap-1">
        <div className="grid min-w-0 flex-1 @md:grid-cols-3 items-start gap-1.5">
          {!isConstant(operator) && (
            <Input
              aria-label="Field"
              placeholder="customer.country"
              value={fieldName}
              onChange={({ target }) => change({ fieldName: target.value })}
              {...asCode}
              {...marked(isFieldRefused)}
            />
          )}
          <Select
            aria-label="Operator"
            value={otherFieldName === null ? operator : `${operator} field`}
            onChange={({ target }) => choose(target.value)}
          >
            {names.map((name) => (
              <option key={name} value={name}>
                {operators[name].label}
              </option>
            ))}
            <optgroup label="Compare with another field">
              {names.filter(comparesFields).map((name) => (
                <option key={name} value={`${name} field`}>
                  {operators[name].label} the field
                </option>
              ))}
            </optgroup>
          </Select>
          <div className="flex flex-col gap-1.5 empty:hidden">
            {otherFieldName === null ? (
              values.map((value, index) => (
                <Input
                  // biome-ignore lint/suspicious/noArrayIndexKey: a value has no identity but its place
                  key={index}
                  aria-label={values.length > 1 ? `Value ${index + 1}` : "Value"}
                  placeholder={placeholderFor(operator, index)}
                  value={value}
                  onChange={({ target }) => change({ values: values.with(index, target.value) })}
                  {...operandProps}
                />
              ))
            ) : (
              <Input
                aria-label="Other field"
                value={otherFieldName}
                onChange={({ target }) => change({ otherFieldName: target.value })}
                {...operandProps}
              />
            )}
            {isList && (
              <Button size="sm" variant="ghost" className="w-fit" onClick={() => change({ values: [...values, ""] })}>
                <Plus /> Add value
              </Button>
            )}
          </div>
        </div>
        <Button variant="ghost" size="icon" aria-label="Remove condition" className="mt-0.5" onClick={onRemove}>
          <X />
        </Button>
      </div>
      {error && (
        <p id={errorId} className="mt-1 text-bad text-xs">
          {error}
        </p>
      )}
    </div>
  );
}

function placeholderFor(operator: Operator, index: number): string {
  if (operator.endsWith("BETWEEN")) return index === 0 ? "from" : "to, inclusive";
  return operator.endsWith("LIKE") ? "%@example.com" : "value";
}
