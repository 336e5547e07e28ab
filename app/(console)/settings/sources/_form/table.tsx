import { useState } from "react";
import { useOperation } from "@/app/_data/use-operation.ts";
import { ColumnPicker, type WatchableTable } from "@/components/sources/column-picker.tsx";
import { Conditions } from "@/components/sources/conditions.tsx";
import type { SourceOf } from "@/components/sources/kinds.ts";
import { Checkbox, Field, Input, Select } from "@/components/ui/field.tsx";
import { useDebounced } from "@/components/ui/hooks.ts";
import { Notice } from "@/components/ui/notice.tsx";
import { NameField, Pair, TenantField, type TextOf } from "./shared.tsx";

export function readTable(form: FormData, text: TextOf) {
  const list = (name: string) => (form.has("conditions") ? form.getAll(name) : undefined);
  return {
    table: text("table"),
    name: text("name"),
    tenant: text("tenant"),
    tenantColumn: form.get("tenantColumn") || undefined,
    columns: list("columns"),
    ignoreColumns: list("ignoreColumns"),
    lockColumns: list("lockColumns"),
    operations: list("operations"),
    conditions: form.has("conditions") ? JSON.parse(String(form.get("conditions"))) : undefined,
  };
}

export function TableFields({ source }: { source?: SourceOf<"table"> }) {
  const [search, setSearch] = useState("");
  const wanted = useDebounced(source?.table ?? search).slice(0, 200);
  const { data: page, error } = useOperation("watchableTables", { search: wanted, limit: 250 });
  const [chosen, choose] = useState<WatchableTable>();
  const tables = page?.data ?? [];
  const table = source ? tables.find((one) => one.table === source.table) : chosen;
  const choices = chosen && !tables.some((one) => one.table === chosen.table) ? [chosen, ...tables] : tables;

  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {source && page && !table && <Notice tone="bad">The table {source.table} is gone, or cannot be read.</Notice>}
      {!source && (
        <Pair>
          <Field name="table" label="Table" hint="Any table that Hookwell's database role can read.">
            <Select
              value={chosen?.table ?? ""}
              onChange={({ target }) => choose(choices.find((one) => one.table === target.value))}
            >
              <option value="">{page && choices.length === 0 ? "There is none" : "Choose a table"}</option>
              {choices.map(({ table }) => (
                <option key={table} value={table}>
                  {table}
                </option>
              ))}
            </Select>
          </Field>
          {(page?.nextCursor || search) && (
            <Field name="search" label="Find a table" hint="There are too many to list them all.">
              <Input type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
            </Field>
          )}
        </Pair>
      )}
      {table && <TableSettings key={table.table} table={table} source={source} />}
    </>
  );
}

const operations = [
  ["insert", "Inserts"],
  ["update", "Updates"],
  ["delete", "Deletes"],
] as const;

function TableSettings({ table, source }: { table: WatchableTable; source?: SourceOf<"table"> }) {
  const [tenantColumn, setTenantColumn] = useState(source?.tenantColumn ?? "");
  const names = table.columns.map(({ name }) => name);
  return (
    <>
      {!table.mayAddTrigger && (
        <Notice tone="warn">Hookwell's database role needs the TRIGGER privilege on this table.</Notice>
      )}
      <Pair>
        {!source && <NameField hint="Its event types start with this." suggested={table.suggestedName} />}
        <fieldset>
          <legend className="mb-3 font-medium">Make events from</legend>
          <div className="flex gap-5">
            {operations.map(([value, label]) => (
              <Checkbox
                key={value}
                name="operations"
                value={value}
                label={label}
                defaultChecked={source?.operations.includes(value) ?? true}
              />
            ))}
          </div>
        </fieldset>
      </Pair>
      <Pair>
        <Field name="tenantColumn" label="Rows belong to">
          <Select value={tenantColumn} onChange={({ target }) => setTenantColumn(target.value)}>
            <option value="">One tenant</option>
            {[...new Set([...names, tenantColumn])].filter(Boolean).map((name) => (
              <option key={name} value={name}>
                The tenant named in {name}
              </option>
            ))}
          </Select>
        </Field>
        {!tenantColumn && <TenantField saved={source?.tenant} />}
      </Pair>
      <ColumnPicker columns={table.columns} source={source} />
      <Conditions columns={names} saved={source?.conditions} />
    </>
  );
}
