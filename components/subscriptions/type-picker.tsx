"use client";

import { type ReactNode, useState } from "react";
import { splitWords } from "../lists.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Checkbox, Field, Input, Textarea } from "../ui/field.tsx";

export interface CatalogueEntry {
  name: string;
  description: string | null;
  deprecation: string | null;
  internal: boolean;
  /** Its example and schema, if it has either. */
  details: ReactNode;
}

interface PickerProps {
  catalogue: CatalogueEntry[];
  defaultValue: string[];
  onChange?(eventTypes: string[]): void;
}

const shown = 8;

/** A field named `eventTypes`, beside the catalogue. Ticking a type and typing its name are the same. */
export function EventTypePicker({ catalogue, defaultValue, onChange }: PickerProps) {
  const [text, setText] = useState(defaultValue.join("\n"));
  const [search, setSearch] = useState("");
  const patterns = splitWords(text);
  const found = catalogue.filter(({ name, description }) =>
    `${name} ${description ?? ""}`.toLowerCase().includes(search.trim().toLowerCase()),
  );

  function change(changed: string) {
    setText(changed);
    onChange?.(splitWords(changed));
  }

  /** Naming a type is a choice of some over all, so it takes the place of `*`, which an internal type is not part of. */
  function toggle({ name, internal }: CatalogueEntry, isChosen: boolean) {
    const others = patterns.filter((pattern) => pattern !== name && (pattern !== "*" || internal));
    change((isChosen ? [...others, name] : others).join("\n"));
  }

  return (
    <Card title="Events" className="@container">
      <div className="grid @lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)] items-start gap-x-6 gap-y-4">
        <Field
          name="eventTypes"
          label="Event types"
          hint="One to a line: a name, a group such as order.*, or * for all."
        >
          <Textarea
            value={text}
            onChange={({ target }) => change(target.value)}
            spellCheck={false}
            className="font-mono text-xs/5"
          />
        </Field>
        <fieldset className="flex min-w-0 flex-col gap-2">
          <legend className="mb-1.5 font-medium">Catalogue</legend>
          {catalogue.length > shown && (
            <Input
              type="search"
              aria-label="Find a type"
              placeholder="Find a type"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
              onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
            />
          )}
          <ul className="divide-y rounded-lg border empty:hidden">
            {found.slice(0, shown).map((entry) => (
              <Entry key={entry.name} entry={entry} patterns={patterns} onToggle={(is) => toggle(entry, is)} />
            ))}
          </ul>
          <p className="text-muted text-xs empty:hidden">
            {found.length > shown && `And ${found.length - shown} more; search to find them.`}
            {found.length === 0 && (search ? "No type matches." : "Types appear here once registered or published.")}
          </p>
        </fieldset>
      </div>
    </Card>
  );
}

function Entry(props: { entry: CatalogueEntry; patterns: string[]; onToggle(isChosen: boolean): void }) {
  const { name, description, deprecation, internal, details } = props.entry;
  const covers = (pattern: string) => pattern.endsWith("*") && name.startsWith(pattern.slice(0, -1));
  const group = props.patterns.find((pattern) => covers(pattern) && !(internal && pattern === "*"));
  return (
    <li className="px-3 py-2">
      <Checkbox
        checked={props.patterns.includes(name)}
        onChange={({ target }) => props.onToggle(target.checked)}
        label={
          <>
            <Code>{name}</Code> {group && <Badge tone="accent">Included by {group}</Badge>}{" "}
            {internal && <Badge>Internal</Badge>} {deprecation && <Badge tone="warn">Deprecated</Badge>}
          </>
        }
        hint={[description, deprecation].filter(Boolean).join(" ")}
      />
      {details && (
        <div className="mt-1 pl-6.5 text-xs">
          <Disclosure summary="Example and schema">{details}</Disclosure>
        </div>
      )}
    </li>
  );
}
