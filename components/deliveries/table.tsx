"use client";

import type { ReactNode } from "react";
import type { Delivery } from "@/lib/deliveries/read.ts";
import { nameEndpoint } from "../endpoints/wording.ts";
import { noValue } from "../format.ts";
import { Status } from "../ui/badge.tsx";
import { Code } from "../ui/code.tsx";
import { Checkbox } from "../ui/field.tsx";
import { RowLink } from "../ui/link.tsx";
import { type Column, Table, tenantColumn } from "../ui/table.tsx";
import { Time, useIsAhead } from "../ui/time.tsx";
import { nameFailure } from "./failure-name.ts";

interface Selection {
  ids: string[];
  onChange(ids: string[]): void;
}

interface DeliveriesTableProps {
  deliveries: Delivery[];
  /** Where a row leads: usually the same page, with the delivery's side panel open. */
  hrefOf(delivery: Delivery): string;
  /** Opens that address without asking the server for the page again. */
  onOpen?(href: string): void;
  /** The delivery that the side panel is showing. */
  currentId?: string | null;
  /** Columns that the page makes plain already. Without "Event type", the endpoint names each row. */
  without?: ("Event type" | "Endpoint" | "Tenant")[];
  selection?: Selection;
  /** A row's `DeliveryMenu`. */
  menuOf?(delivery: Delivery): ReactNode;
  empty: ReactNode;
}

export function DeliveriesTable(props: DeliveriesTableProps) {
  const { deliveries, hrefOf, onOpen, currentId, without = [], selection, menuOf, empty } = props;
  const subjects: Column<Delivery>[] = [
    { label: "Event type", cell: ({ eventType }) => <Code>{eventType}</Code> },
    { label: "Endpoint", cell: (delivery) => <span className="line-clamp-2">{nameEndpoint(delivery)}</span> },
    tenantColumn,
  ];
  const asTitle = ({ label, cell }: Column<Delivery>): Column<Delivery> => ({
    label,
    kind: "title",
    cell: (delivery) => (
      <RowLink
        href={hrefOf(delivery)}
        scroll={false}
        onNavigate={(event) => {
          if (!onOpen) return;
          event.preventDefault();
          onOpen(hrefOf(delivery));
        }}
      >
        {cell(delivery)}
      </RowLink>
    ),
  });
  const columns: Column<Delivery>[] = [
    ...(selection ? [selectColumn(deliveries, selection)] : []),
    { label: "Status", kind: "compact", cell: ({ status }) => <Status of={status} /> },
    ...subjects
      .filter(({ label }) => !without.some((name) => name === label))
      .map((column, index) => (index === 0 ? asTitle(column) : column)),
    { label: "Last result", kind: "compact", cell: (delivery) => <LastResult delivery={delivery} /> },
    { label: "Attempts", kind: "number", cell: ({ attemptCount }) => attemptCount },
    { label: "Created", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
    ...(menuOf ? [{ label: "Actions", kind: "actions", cell: menuOf } as const] : []),
  ];
  return (
    <Table
      label="Deliveries"
      columns={columns}
      rows={deliveries}
      rowKey={({ id }) => id}
      currentKey={currentId}
      empty={empty}
    />
  );
}

function selectColumn(deliveries: Delivery[], { ids, onChange }: Selection): Column<Delivery> {
  const isAll = deliveries.every(({ id }) => ids.includes(id));
  return {
    label: "Select",
    kind: "select",
    heading: (
      <Checkbox
        aria-label="Select all on this page"
        checked={isAll}
        onChange={() => onChange(isAll ? [] : deliveries.map(({ id }) => id))}
      />
    ),
    cell: ({ id }) => (
      <Checkbox
        aria-label={`Select ${id}`}
        checked={ids.includes(id)}
        onChange={({ target }) => onChange(target.checked ? [...ids, id] : ids.filter((other) => other !== id))}
      />
    ),
  };
}

function LastResult({ delivery }: { delivery: Delivery }) {
  const { status, lastErrorCode: errorCode, lastHttpStatus: httpStatus, lastError, nextAttemptAt } = delivery;
  const answer = httpStatus === null ? (lastError ? "Not sent" : noValue) : `HTTP ${httpStatus}`;
  if (!errorCode) return <span className="text-muted">{answer}</span>;
  return (
    <>
      <span title={lastError ?? undefined} className="relative">
        {nameFailure({ errorCode, httpStatus })}
      </span>
      {status === "retrying" && nextAttemptAt && <NextAttempt at={nextAttemptAt} />}
    </>
  );
}

/** Once its time has come, something else holds it, such as a disabled endpoint. The side panel says what. */
function NextAttempt({ at }: { at: string }) {
  return (
    <span className="text-muted">
      {" "}
      ·{" "}
      {useIsAhead(at) ? (
        <>
          due <Time value={at} />
        </>
      ) : (
        "waiting"
      )}
    </span>
  );
}
