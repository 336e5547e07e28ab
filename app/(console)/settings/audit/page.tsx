import { ScrollText } from "lucide-react";
import type { Metadata } from "next";
import type { z } from "zod";
import { FilteredList } from "@/app/_components/filtered-list.tsx";
import { FilterBar, TextFilter } from "@/app/_components/filters.tsx";
import { TimeFilter } from "@/app/_components/time-filter.tsx";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { noValue } from "@/components/format.ts";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table, tenantColumn } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import { listAuditEntries } from "@/lib/audit/list.ts";

export const metadata: Metadata = { title: "Audit log" };

type Entry = z.output<typeof listAuditEntries.output>["data"][number];

const columns: Column<Entry>[] = [
  {
    label: "Action",
    kind: "title",
    cell: ({ action, details }) => (
      <>
        <span className="font-medium">
          <Code>{action}</Code>
        </span>
        <p className="text-muted text-xs">{describe(details)}</p>
      </>
    ),
  },
  { label: "Actor", cell: ({ actor }) => actor },
  tenantColumn,
  { label: "Target", cell: ({ targetId }) => (targetId ? <Id short value={targetId} /> : noValue) },
  { label: "Time", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
];

function describe(details: Entry["details"]): string {
  return Object.entries(details)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(" · ");
}

export default async function AuditPage(props: PageProps) {
  const { tenant, actor, action, targetId, since, until, cursor } = await queryOf(props);
  return (
    <>
      <FilterBar>
        <TextFilter name="action" label="Action" />
        <TextFilter name="actor" label="Actor" />
        <TextFilter name="targetId" label="Target id" />
        <TimeFilter />
      </FilterBar>
      <FilteredList
        list={listAuditEntries}
        input={{ tenantId: tenant, actor, action, targetId, since, until, cursor }}
        unfilteredHref={paths.settings(tenant, "audit")}
      >
        {({ data, nextCursor }) => (
          <Card flush title="Audit log" description="Who changed or revealed what. It holds no secret and no payload.">
            <Table
              label="Audit log"
              columns={columns}
              rows={data}
              rowKey={({ id }) => id}
              empty={
                <EmptyState icon={ScrollText} title="No entries">
                  A filter must be whole, such as secret.reveal or user:ops@example.com.
                </EmptyState>
              }
            />
            <Pager nextCursor={nextCursor} />
          </Card>
        )}
      </FilteredList>
    </>
  );
}
