import type { z } from "zod";
import type { getSourceActivity } from "@/lib/inbound/activity.ts";
import { formatCount } from "../format.ts";
import { Card } from "../ui/card.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

type Activity = z.output<typeof getSourceActivity.output>;

const detailNames: Record<string, string> = { userAgent: "User agent", contentType: "Content type", bytes: "Bytes" };

const columns: Column<Activity["rejections"][number] & { key: string }>[] = [
  { label: "Rejected because", kind: "title", cell: ({ message }) => message },
  {
    label: "Sender",
    cell: ({ details }) =>
      Object.entries(details).map(([name, text]) => (
        <p key={name} className="text-xs">
          <span className="text-muted">{detailNames[name] ?? name}:</span> {text}
        </p>
      )),
  },
  { label: "When", kind: "number", cell: ({ at }) => <Time value={at} /> },
];

export function SourceActivity({ counts, rejections }: Activity) {
  const figures = { Accepted: counts.accepted, Rejected: counts.rejected, Duplicate: counts.duplicate };
  return (
    <Card flush title="Last 24 hours" description="A sample of the rejections is kept.">
      <dl className="grid grid-cols-3 divide-x border-b">
        {Object.entries(figures).map(([label, count]) => (
          <div key={label} className="px-4 py-3">
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="font-semibold text-xl tabular-nums">{formatCount(count)}</dd>
          </div>
        ))}
      </dl>
      <Table
        label="Rejections"
        columns={columns}
        rows={rejections.map((rejection, index) => ({ ...rejection, key: String(index) }))}
        rowKey={({ key }) => key}
        empty={<p className="px-4 py-3 text-muted">Nothing was rejected.</p>}
      />
    </Card>
  );
}
