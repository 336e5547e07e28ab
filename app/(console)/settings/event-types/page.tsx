import { Plus, Tag } from "lucide-react";
import type { Metadata } from "next";
import { FilterBar, TextFilter } from "@/app/_components/filters.tsx";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { noValue } from "@/components/format.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { RowLink } from "@/components/ui/link.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import { type EventType, listEventTypes } from "@/lib/event-types/read.ts";
import { saveEventType } from "@/lib/event-types/save.ts";
import { isAllowed } from "@/lib/operation.ts";
import { Marks } from "./marks.tsx";

export const metadata: Metadata = { title: "Event types" };

export default async function EventTypesPage(props: PageProps) {
  const { tenant, search, cursor } = await queryOf(props);
  const [user, page] = await Promise.all([
    requireUser(),
    load(listEventTypes, { tenantId: tenant, search: search?.slice(0, 200), cursor }),
  ]);
  return (
    <Card
      flush
      title="Event types"
      description="The catalogue that subscribers choose from, and other types seen among recent events."
      actions={
        <FilterBar>
          <TextFilter name="search" label="Find a type" />
          {isAllowed(user, saveEventType) && (
            <ButtonLink variant="primary" href={paths.eventType(tenant)}>
              <Plus /> Register type
            </ButtonLink>
          )}
        </FilterBar>
      }
    >
      <Table
        label="Event types"
        columns={columnsFor(tenant)}
        rows={page.data}
        rowKey={({ name }) => name}
        empty={
          <EmptyState icon={Tag} title={search ? "No type matches" : "No event types yet"}>
            A type appears here once it is published or registered.
          </EmptyState>
        }
      />
      <Pager order="name" nextCursor={page.nextCursor} />
    </Card>
  );
}

function columnsFor(tenant?: string): Column<EventType>[] {
  return [
    {
      label: "Name",
      kind: "title",
      cell: ({ name, description }) => (
        <>
          <RowLink href={paths.eventType(tenant, name)}>
            <Code>{name}</Code>
          </RowLink>
          {description && <p className="line-clamp-2 text-muted text-xs">{description}</p>}
        </>
      ),
    },
    { label: "Catalogue", cell: (type) => <Marks type={type} /> },
    { label: "Version", cell: ({ version }) => version ?? <span className="text-muted">{noValue}</span> },
    {
      label: "Last seen",
      kind: "number",
      cell: ({ lastSeenAt: at }) => <span className="text-muted">{at ? <Time value={at} /> : "Not lately"}</span>,
    },
  ];
}
