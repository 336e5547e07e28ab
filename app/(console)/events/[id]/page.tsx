import { Eraser, RotateCcw } from "lucide-react";
import type { Metadata } from "next";
import { JsonBlock } from "@/app/_components/json-block.tsx";
import { RefreshEvery } from "@/app/_components/refresh-every.tsx";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { EventOutcome } from "@/components/events/outcome.tsx";
import { countOf, formatCount } from "@/components/format.ts";
import { Card } from "@/components/ui/card.tsx";
import { Code } from "@/components/ui/code.tsx";
import { Id } from "@/components/ui/copy.tsx";
import { DescriptionList } from "@/components/ui/description-list.tsx";
import { DialogButton } from "@/components/ui/dialog.tsx";
import { TextLink } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { Time } from "@/components/ui/time.tsx";
import { listDeliveries } from "@/lib/deliveries/read.ts";
import { eraseEvent } from "@/lib/events/erase.ts";
import { getEvent } from "@/lib/events/read.ts";
import { replayEvent } from "@/lib/events/replay.ts";
import { isAllowed } from "@/lib/operation.ts";
import { OpenDelivery } from "../../deliveries/open-delivery.tsx";
import { ConsoleDeliveries } from "../../deliveries/table.tsx";
import { EraseEventDialog, ReplayEventDialog } from "./dialogs.tsx";
import { WhyNoDeliveries } from "./why-none.tsx";

export const metadata: Metadata = { title: "Event" };

export default async function EventPage(props: PageProps<{ id: string }>) {
  const [user, { id: eventId }, { tenant }] = await Promise.all([requireUser(), props.params, queryOf(props)]);
  const { data, ...event } = await load(getEvent, { tenantId: tenant, eventId });
  const { tenantId, type, erasedAt, idempotencyKey, orderingKey, deliveryCounts: counts } = event;
  const deliveries = await load(listDeliveries, { tenantId, eventId });
  const unfinished = counts.pending + counts.retrying;
  const isNew = Date.now() - Date.parse(event.createdAt) < 10_000;

  return (
    <>
      <PageHeader
        title={<Code>{type}</Code>}
        status={<EventOutcome event={event} />}
        description={<Id value={eventId} />}
        parent={{ href: paths.events(tenant), label: "Events" }}
        actions={
          !erasedAt && (
            <>
              {isAllowed(user, replayEvent) && (
                <DialogButton dialog={<ReplayEventDialog eventId={eventId} />}>
                  <RotateCcw /> Replay event
                </DialogButton>
              )}
              {isAllowed(user, eraseEvent) && (
                <DialogButton dialog={<EraseEventDialog eventId={eventId} unfinished={unfinished} />}>
                  <Eraser /> Erase data
                </DialogButton>
              )}
            </>
          )
        }
      />
      <Card
        flush
        title="Deliveries"
        actions={
          deliveries.nextCursor && (
            <TextLink href={paths.deliveries(tenantId, { eventId })}>All {formatCount(counts.total)}</TextLink>
          )
        }
      >
        <ConsoleDeliveries
          without={["Event type", "Tenant"]}
          deliveries={deliveries.data}
          empty={deliveries.data.length === 0 && <WhyNoDeliveries event={event} />}
        />
      </Card>
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_24rem]">
        {erasedAt ? (
          <Notice tone="neutral">
            The data was erased <Time value={erasedAt} />.
          </Notice>
        ) : event.dataHidden ? (
          <Notice tone="neutral">The data is hidden from you: it is personal, or behind a record lock.</Notice>
        ) : (
          <JsonBlock label="Data" text={data.text} />
        )}
        <Card title="Details">
          <DescriptionList
            items={{
              Tenant: tenantId,
              Published: <Time exact value={event.createdAt} />,
              Size: erasedAt ? null : countOf(event.dataBytes, "byte"),
              "Idempotency key": idempotencyKey && <Code>{idempotencyKey}</Code>,
              "Ordering key": orderingKey && <Code>{orderingKey}</Code>,
            }}
          />
        </Card>
      </div>
      <OpenDelivery />
      {(event.routing === "waiting" || unfinished > 0) && <RefreshEvery seconds={isNew ? 1 : 5} />}
    </>
  );
}
