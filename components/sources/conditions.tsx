"use client";

import { Plus, X } from "lucide-react";
import { useState } from "react";
import { splitList } from "../lists.ts";
import { Button } from "../ui/button.tsx";
import { Field, Input, Select } from "../ui/field.tsx";
import type { SourceOf } from "./kinds.ts";

type Condition = SourceOf<"table">["conditions"][number];

/** Fills the form's `conditions`, as JSON. A saved value keeps its JSON type until it is edited. */
export function Conditions({ columns, saved = [] }: { columns: string[]; saved?: Condition[] }) {
  const [rows, setRows] = useState(saved.map((condition, key) => ({ key, condition })));
  const add = () =>
    setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, condition: { event: "", column: columns[0] ?? "" } }]);
  const change = (key: number, changes: Partial<Condition>) =>
    setRows(rows.map((row) => (row.key === key ? { key, condition: { ...row.condition, ...changes } } : row)));

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="font-medium">Conditions</legend>
      <p className="text-muted text-xs">
        Make an event of its own from a change, such as “paid” when status changes to paid.
      </p>
      <input type="hidden" name="conditions" value={JSON.stringify(rows.map(({ condition }) => condition))} />
      {rows.map(({ key, condition: { event, column, to } }, index) => (
        <div key={key} className="relative grid gap-3 rounded-lg border p-3 pr-11 sm:grid-cols-3">
          <Field name={`conditions.${index}.event`} label="Event">
            <Input value={event} onChange={({ target }) => change(key, { event: target.value })} />
          </Field>
          <Field name={`conditions.${index}.column`} label="When this changes">
            <Select value={column} onChange={({ target }) => change(key, { column: target.value })}>
              {[...new Set([...columns, column])].map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
          <Field name={`conditions.${index}.to`} label="To one of">
            <Input
              placeholder="Any value"
              defaultValue={to === undefined ? "" : [to].flat().map(String).join(", ")}
              onChange={({ target }) => change(key, { to: target.value.trim() ? splitList(target.value) : undefined })}
            />
          </Field>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Remove condition ${index + 1}`}
            className="absolute! top-2 right-2"
            onClick={() => setRows(rows.filter((row) => row.key !== key))}
          >
            <X />
          </Button>
        </div>
      ))}
      <Button size="sm" className="self-start" onClick={add}>
        <Plus /> Add condition
      </Button>
    </fieldset>
  );
}
