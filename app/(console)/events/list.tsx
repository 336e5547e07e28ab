"use client";

import { SearchX, Zap } from "lucide-react";
import { ListChanges, useSteadyList } from "@/app/_components/steady-list.tsx";
import type { Output } from "@/app/_data/use-operation.ts";
import { paths } from "@/app/paths.ts";
import { EventOutcome } from "@/components/events/outcome.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { RowLink } from "@/components/ui/link.tsx";
import { NoneSoFar } from "@/components/ui/none-so-far.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { type Column, Table, tenantColumn } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { EventSummary } from "@/lib/events/read.ts";

const columns: Column<EventSummary>[] = [
  {
    label: "Event type",
    kind: "title",
    cell: ({ tenantId, id, type }) => (
      <RowLink href={paths.event(tenantId, id)}>
        <Code>{type}</Code>
      </RowLink>
    ),
  },
  { label: "Deliveries", cell: (event) => <EventOutcome event={event} /> },
  tenantColumn,
  { label: "Event", kind: "compact", cell: ({ id }) => <Id short value={id} /> },
  { label: "Published", kind: "number", cell: ({ createdAt }) => <Time value={createdAt} /> },
];

interface EventListProps {
  tenantId?: string;
  filter: Record<string, string | undefined>;
  rendered: Output<"events">;
}

export function EventList({ tenantId, filter, rendered }: EventListProps) {
  const { rows, changes } = useSteadyList("events", { tenantId, ...filter }, rendered);
  const empty = Object.values(filter).some(Boolean) ? (
    <EmptyState
      icon={SearchX}
      title="No event matches"
      action={<ButtonLink href={paths.events(tenantId)}>Show all events</ButtonLink>}
    >
      Types and keys must match exactly.
    </EmptyState>
  ) : (
    <EmptyState icon={Zap} title="No events yet">
      Publish one from here, through the API, or in your own transaction with <Code>webhooks.emit</Code>.
    </EmptyState>
  );
  return (
    <Card flush>
      <div className="flex border-b px-4 py-2">
        <ListChanges {...changes} />
      </div>
      <Table
        label="Events"
        columns={columns}
        without={tenantId ? ["Tenant"] : []}
        rows={rows}
        rowKey={({ id }) => id}
        empty={rendered.nextCursor ? <NoneSoFar /> : empty}
      />
      <Pager nextCursor={rendered.nextCursor} />
    </Card>
  );
}
