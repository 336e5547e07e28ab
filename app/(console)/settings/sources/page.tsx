import { ChevronRight } from "lucide-react";
import type { Metadata } from "next";
import { load } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { formatCount, noValue } from "@/components/format.ts";
import { describeAccess, kinds } from "@/components/sources/kinds.ts";
import { Status } from "@/components/ui/badge.tsx";
import { Card } from "@/components/ui/card.tsx";
import { RowLink } from "@/components/ui/link.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table } from "@/components/ui/table.tsx";
import { listSources } from "@/lib/sources/read.ts";
import type { Source } from "@/lib/sources/resource.ts";

export const metadata: Metadata = { title: "Sources" };

const counts = { accepted: "Accepted", rejected: "Rejected", duplicate: "Duplicate" };

const columns: Column<Source>[] = [
  { label: "Name", kind: "title", cell: ({ id, name }) => <RowLink href={paths.source(id)}>{name}</RowLink> },
  { label: "State", kind: "compact", cell: ({ state }) => <Status of={state.status} /> },
  { label: "Kind", cell: ({ kind }) => kinds[kind].label },
  { label: "Tenant", cell: ({ tenant }) => <span className="text-muted">{tenant ?? "By row"}</span> },
  { label: "Access", cell: describeAccess },
  ...(["accepted", "rejected", "duplicate"] as const).map(
    (outcome): Column<Source> => ({
      label: counts[outcome],
      kind: "number",
      cell: (source) =>
        "counts" in source ? formatCount(source.counts[outcome]) : <span className="text-muted">{noValue}</span>,
    }),
  ),
];

export default async function SourcesPage(props: PageProps) {
  const { cursor } = await queryOf(props);
  const page = await load(listSources, { cursor });
  return (
    <>
      <Card
        flush
        title="Sources"
        description="Tables, providers and brokers that make events. Counts cover the last 24 hours."
      >
        <Table
          label="Sources"
          columns={columns}
          rows={page.data}
          rowKey={({ id }) => id}
          empty={<p className="px-4 py-3 text-muted">None yet. Choose a kind below to add one.</p>}
        />
        <Pager nextCursor={page.nextCursor} />
      </Card>
      <ul aria-label="Add a source" className="grid gap-4 md:grid-cols-3">
        {Object.entries(kinds).map(([kind, { icon: Icon, add, about }]) => (
          <li key={kind} className="relative rounded-lg border p-4 hover:bg-subtle">
            <RowLink href={paths.newSource(kind)} className="flex items-center gap-2">
              <Icon className="text-link" /> {add} <ChevronRight className="ml-auto text-muted" />
            </RowLink>
            <p className="mt-1 text-muted">{about}</p>
          </li>
        ))}
      </ul>
    </>
  );
}
