"use client";

import { X } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Input, Select } from "@/components/ui/field.tsx";

/** Filters live in the URL. A change starts again from the first page, with nothing selected. */
export function useFilters<Name extends string>(...names: Name[]) {
  const parsers = Object.fromEntries([...names, "cursor", "selected"].map((name) => [name, parseAsString]));
  const [values, set] = useQueryStates(parsers, { shallow: false, history: "push" });
  const change = (changes: Record<string, string | null>) => set({ ...changes, cursor: null, selected: null });
  return [values as Record<Name, string | null>, change] as const;
}

export function FilterBar({ children }: { children: ReactNode }) {
  return <search className="flex flex-wrap items-center gap-2">{children}</search>;
}

const width = "grow basis-36 sm:grow-0 sm:basis-44";

interface SelectFilterProps {
  name: string;
  label: string;
  /** Names the choice of no filter, as in "All endpoints". */
  any: string;
  options: Record<string, string>;
}

export function SelectFilter({ name, label, any, options }: SelectFilterProps) {
  const [{ [name]: value }, change] = useFilters(name);
  return (
    <Select
      aria-label={label}
      className={width}
      value={value ?? ""}
      onChange={({ target }) => change({ [name]: target.value || null })}
    >
      {Object.entries({ "": any, ...(value && { [value]: value }), ...options }).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </Select>
  );
}

/** Applies on Enter, on leaving the box, and when it is emptied. */
export function TextFilter({ name, label }: { name: string; label: string }) {
  const [{ [name]: value }, change] = useFilters(name);
  const [draft, setDraft] = useState<string>();
  function apply(text = draft) {
    if (text !== undefined && text.trim() !== (value ?? "")) change({ [name]: text.trim() || null });
    setDraft(undefined);
  }
  return (
    <span className={width}>
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={draft ?? value ?? ""}
        onChange={({ target }) => (target.value ? setDraft(target.value) : apply(""))}
        onBlur={() => apply()}
        onKeyDown={({ key }) => key === "Enter" && apply()}
      />
    </span>
  );
}

/** Shows a filter that has no control of its own, or whose control does not show its value, while it is set. */
export function FilterChip({ name, label, show }: { name: string; label: string; show(value: string): ReactNode }) {
  const [{ [name]: value }, change] = useFilters(name);
  if (!value) return null;
  return (
    <span className="flex min-h-8 items-center gap-1.5 rounded-md bg-hover pr-0.5 pl-2.5">
      <span className="shrink-0 text-muted">{label}</span> {show(value)}
      <Button
        variant="ghost"
        size="icon"
        aria-label={`Remove the filter ${label}`}
        onClick={() => change({ [name]: null })}
      >
        <X />
      </Button>
    </span>
  );
}
