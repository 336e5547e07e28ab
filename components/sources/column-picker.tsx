"use client";

import { useState } from "react";
import type { z } from "zod";
import type { listWatchableTables } from "@/lib/tables/watchable.ts";
import { Badge } from "../ui/badge.tsx";
import { Code } from "../ui/code.tsx";
import { Checkbox } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Column, Table } from "../ui/table.tsx";
import type { SourceOf } from "./kinds.ts";

export type WatchableTable = z.output<typeof listWatchableTables.output>["data"][number];
type TableColumn = WatchableTable["columns"][number];

/** Fills the form's `columns`, `ignoreColumns` and `lockColumns`. What looks like a credential starts unticked. */
export function ColumnPicker({ columns, source }: { columns: TableColumn[]; source?: SourceOf<"table"> }) {
  const harmless = columns.filter(({ readable, looksLikeCredential }) => readable && !looksLikeCredential);
  const [sent, setSent] = useState(source?.columns ?? harmless.map(({ name }) => name));
  const risky = columns.filter(({ name, looksLikeCredential }) => looksLikeCredential && sent.includes(name));

  const option = (label: string, field: "ignoreColumns" | "lockColumns"): Column<TableColumn> => ({
    label,
    kind: "compact",
    cell: ({ name }) => (
      <Checkbox
        name={field}
        value={name}
        aria-label={`${label}: ${name}`}
        defaultChecked={source?.[field].includes(name)}
      />
    ),
  });
  const layout: Column<TableColumn>[] = [
    {
      label: "Send",
      kind: "compact",
      cell: ({ name, readable }) => (
        <Checkbox
          name="columns"
          value={name}
          aria-label={`Send: ${name}`}
          disabled={!readable}
          checked={sent.includes(name)}
          onChange={({ target }) => setSent(target.checked ? [...sent, name] : sent.filter((other) => other !== name))}
        />
      ),
    },
    {
      label: "Column",
      kind: "title",
      cell: ({ name, inPrimaryKey, looksLikeCredential, readable }) => (
        <span className="flex flex-wrap items-baseline gap-x-2">
          <Code>{name}</Code>
          {inPrimaryKey && <Badge>Key</Badge>}
          {looksLikeCredential && <Badge tone="warn">Looks like a credential</Badge>}
          {!readable && <Badge>Not readable</Badge>}
        </span>
      ),
    },
    { label: "Type", cell: ({ type }) => <span className="text-muted">{type}</span> },
    option("Ignore changes", "ignoreColumns"),
    option("Record lock", "lockColumns"),
  ];

  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">Columns</legend>
      <div className="overflow-clip rounded-lg border">
        <Table label="Columns" columns={layout} rows={columns} rowKey={({ name }) => name} empty={null} />
      </div>
      <p className="text-muted text-xs">
        A column that is added later is not sent. An update of ignored columns alone makes no event. With a record lock,
        a subscription gets only the rows that its keys open.
      </p>
      {risky.length > 0 && (
        <Notice tone="warn" title="This may send credentials.">
          Every subscriber will receive {risky.map(({ name }) => name).join(", ")}, and the history will keep a copy.
        </Notice>
      )}
    </fieldset>
  );
}
