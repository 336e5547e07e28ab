import { Failure } from "@/app/_components/failure.tsx";
import { paths } from "@/app/paths.ts";
import { noValue } from "@/components/format.ts";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { RowLink, TextLink } from "@/components/ui/link.tsx";
import { type Column, Table, tenantColumn } from "@/components/ui/table.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { DeadLetter } from "@/lib/stats/attention.ts";

const columns: Column<DeadLetter>[] = [
  {
    label: "Event type",
    kind: "title",
    cell: ({ tenantId, deliveryId, eventType }) => (
      <RowLink href={paths.delivery(tenantId, deliveryId)}>
        <Code>{eventType}</Code>
      </RowLink>
    ),
  },
  { label: "Endpoint", cell: ({ endpointName }) => endpointName },
  tenantColumn,
  {
    label: "Last failure",
    cell: ({ lastErrorCode: code, lastHttpStatus }) =>
      code ? <Failure errorCode={code} httpStatus={lastHttpStatus} /> : noValue,
  },
  { label: "Delivery", kind: "compact", cell: ({ deliveryId }) => <Id short value={deliveryId} /> },
  { label: "Given up", kind: "number", cell: ({ finishedAt }) => <Time value={finishedAt} /> },
];

export function DeadLetters({ rows, tenantId }: { rows: DeadLetter[]; tenantId?: string }) {
  return (
    <Card
      flush
      title="Newest dead letters"
      actions={<TextLink href={paths.deliveries(tenantId, { status: "dead_letter" })}>All dead letters</TextLink>}
    >
      <Table
        label="Newest dead letters"
        columns={columns}
        without={tenantId ? ["Tenant"] : []}
        rows={rows}
        rowKey={({ deliveryId }) => deliveryId}
        empty={
          <p className="px-4 py-3 text-muted">None. A delivery that runs out of retries waits here for a replay.</p>
        }
      />
    </Card>
  );
}
