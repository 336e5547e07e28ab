import type { ReactNode } from "react";
import { noValue } from "../format.ts";

export interface Column<Row> {
  label: string;
  cell(row: Row): ReactNode;
  /** Replaces the label in the heading, as a select-all box does. */
  heading?: ReactNode;
  /**
   * `title` names the row, and heads it when rows are stacked. `compact` and `number` never wrap. `select` and
   * `actions` hold controls at either end, with no visible label. Any other column wraps.
   */
  kind?: "title" | "compact" | "number" | "select" | "actions";
}

export const tenantColumn: Column<{ tenantId: string | null }> = {
  label: "Tenant",
  cell: ({ tenantId }) => <span className="text-muted">{tenantId ?? noValue}</span>,
};

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** The labels of columns that the page makes plain already. */
  without?: string[];
  rows: Row[];
  rowKey(row: Row): string;
  /** The row that a side panel is showing. */
  currentKey?: string | null;
  empty: ReactNode;
}

/** Where its container is narrow, each row becomes a stack of labelled values, so nothing ever scrolls sideways. */
export function Table<Row>({ label, columns: all, without = [], rows, rowKey, currentKey, empty }: TableProps<Row>) {
  if (rows.length === 0) return empty;
  const columns = all.filter((column) => !without.includes(column.label));
  return (
    <div className="@container">
      <table aria-label={label} className="data-table">
        <thead>
          <tr>
            {columns.map(({ label, heading, kind }) => (
              <th key={label} scope="col" data-kind={kind}>
                {heading ?? <span className={kind === "actions" ? "sr-only" : undefined}>{label}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} aria-current={rowKey(row) === currentKey || undefined}>
              {columns.map(({ label, cell, kind }) => (
                <td key={label} data-kind={kind} data-label={label}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
