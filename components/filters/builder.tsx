"use client";

import { clsx } from "clsx";
import { Plus, X } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/field.tsx";
import { CriterionRow, type Operators } from "./criterion.tsx";
import { emptyGroup, type Group, isEmpty, newCriterion } from "./draft.ts";

interface BuilderProps {
  /** The operation's name for the filter, or the path of a group within it. */
  path: string;
  group: Group;
  operators: Operators;
  onChange(group: Group): void;
  /** Only a nested group has it. */
  onRemove?(): void;
}

export function FilterBuilder({ path, group, operators, onChange, onRemove }: BuilderProps) {
  const { booleanOperator, criteria, subFilters } = group;
  const change = (changes: Partial<Group>) => onChange({ ...group, ...changes });
  const newGroup: Group = {
    ...emptyGroup,
    booleanOperator: booleanOperator === "AND" ? "OR" : "AND",
    criteria: [newCriterion],
  };

  return (
    <fieldset
      aria-label={onRemove ? "Group" : "Conditions"}
      className={clsx("flex min-w-0 flex-col gap-3", onRemove && "border-line-strong border-l-2 pl-3")}
    >
      <div className="flex items-center justify-between gap-1">
        {isEmpty(group) ? (
          <p className="text-muted">With no condition, every event matches.</p>
        ) : (
          <Select
            aria-label="Match"
            value={booleanOperator}
            onChange={({ target }) => change({ booleanOperator: target.value === "OR" ? "OR" : "AND" })}
          >
            <option value="AND">All of these</option>
            <option value="OR">Any of these</option>
          </Select>
        )}
        {onRemove && (
          <Button variant="ghost" size="icon" aria-label="Remove group" onClick={onRemove}>
            <X />
          </Button>
        )}
      </div>
      {criteria.map((criterion, index) => (
        <CriterionRow
          // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps no state, and a refusal names it by its place
          key={index}
          path={`${path}.criteria.${index}`}
          criterion={criterion}
          operators={operators}
          onChange={(changed) => change({ criteria: criteria.with(index, changed) })}
          onRemove={() => change({ criteria: criteria.toSpliced(index, 1) })}
        />
      ))}
      {subFilters.map((subFilter, index) => (
        <FilterBuilder
          // biome-ignore lint/suspicious/noArrayIndexKey: as for a row
          key={index}
          path={`${path}.subFilters.${index}`}
          group={subFilter}
          operators={operators}
          onChange={(changed) => change({ subFilters: subFilters.with(index, changed) })}
          onRemove={() => change({ subFilters: subFilters.toSpliced(index, 1) })}
        />
      ))}
      <div className="flex flex-wrap gap-2">
        <Button size="sm" onClick={() => change({ criteria: [...criteria, newCriterion] })}>
          <Plus /> Add condition
        </Button>
        <Button size="sm" variant="ghost" onClick={() => change({ subFilters: [...subFilters, newGroup] })}>
          <Plus /> Add group
        </Button>
      </div>
    </fieldset>
  );
}
