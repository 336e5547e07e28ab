import type { ReactNode } from "react";
import type { Activity } from "@/lib/endpoints/activity.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";
import { countOf, formatCompact, formatPercent } from "../format.ts";
import { TypeList } from "../subscriptions/type-list.tsx";
import { Status } from "../ui/badge.tsx";
import { RowLink } from "../ui/link.tsx";
import { type Column, Table, tenantColumn } from "../ui/table.tsx";
import { conditionOf, nameOf } from "./wording.ts";

type Row = Endpoint & { activity?: Activity };

interface EndpointsTableProps {
  endpoints: Row[];
  hrefOf(endpoint: Endpoint): string;
  showsTenant?: boolean;
  empty: ReactNode;
}

export function EndpointsTable({ endpoints, hrefOf, showsTenant, empty }: EndpointsTableProps) {
  const columns: Column<Row>[] = [
    { label: "Status", kind: "compact", cell: (endpoint) => <Status of={conditionOf(endpoint)} /> },
    {
      label: "Endpoint",
      kind: "title",
      cell: (endpoint) => (
        <>
          <RowLink href={hrefOf(endpoint)}>{nameOf(endpoint)}</RowLink>
          {endpoint.name && <p className="line-clamp-1 text-muted text-xs">{endpoint.url ?? "Pull endpoint"}</p>}
        </>
      ),
    },
    tenantColumn,
    { label: "Event types", cell: ({ eventTypes }) => <TypeList types={eventTypes} /> },
    { label: "Last 24 hours", kind: "compact", cell: ({ activity }) => activity && <Attempts activity={activity} /> },
    { label: "Success rate", kind: "number", cell: ({ activity }) => formatPercent(activity?.successRate ?? null) },
  ];
  return (
    <Table
      label="Endpoints"
      columns={columns}
      without={showsTenant ? [] : ["Tenant"]}
      rows={endpoints}
      rowKey={({ id }) => id}
      empty={empty}
    />
  );
}

const height = 20;

function Attempts({ activity: { hours, delivered, failed } }: { activity: Activity }) {
  const peak = Math.max(1, ...hours.map((hour) => hour.delivered + hour.failed));
  const bars = (countIn: (hour: Activity["hours"][number]) => number) =>
    hours.map((hour, index) => `M${index * 4 + 1.5} ${height}v${-Math.ceil((height * countIn(hour)) / peak)}`).join("");
  return (
    <span className="flex items-center gap-2.5">
      <svg role="img" width={hours.length * 4} height={height} strokeWidth={3} className="h-5 w-24">
        <title>{`${countOf(delivered, "attempt")} succeeded and ${failed} failed`}</title>
        <path d={hours.map((_, index) => `M${index * 4 + 1.5} ${height}v-1`).join("")} className="stroke-line-strong" />
        <path d={bars((hour) => hour.delivered + hour.failed)} className="stroke-chart" />
        <path d={bars((hour) => hour.failed)} className="stroke-chart-bad" />
      </svg>
      <span className="text-muted tabular-nums">{formatCompact(delivered + failed)}</span>
    </span>
  );
}
