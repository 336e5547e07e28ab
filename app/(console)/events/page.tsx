import { Plus } from "lucide-react";
import type { Metadata } from "next";
import { FilteredList } from "@/app/_components/filtered-list.tsx";
import { FilterBar, TextFilter } from "@/app/_components/filters.tsx";
import { TimeFilter } from "@/app/_components/time-filter.tsx";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { publishEvent } from "@/lib/events/publish.ts";
import { listEvents } from "@/lib/events/read.ts";
import { isAllowed } from "@/lib/operation.ts";
import { EventList } from "./list.tsx";

export const metadata: Metadata = { title: "Events" };

export default async function EventsPage(props: PageProps) {
  const [user, query] = await Promise.all([requireUser(), queryOf(props)]);
  const { tenant, type, idempotencyKey, orderingKey, since, until, cursor } = query;
  const tenantId = tenant ?? user.tenantId ?? undefined;
  const filter = { type, idempotencyKey, orderingKey, since, until, cursor };
  return (
    <>
      <PageHeader
        title="Events"
        actions={
          isAllowed(user, publishEvent) && (
            <ButtonLink variant="primary" href={paths.newEvent(tenant)}>
              <Plus /> Publish event
            </ButtonLink>
          )
        }
      />
      <FilterBar>
        <TextFilter name="type" label="Event type" />
        <TextFilter name="idempotencyKey" label="Idempotency key" />
        <TextFilter name="orderingKey" label="Ordering key" />
        <TimeFilter />
      </FilterBar>
      <FilteredList list={listEvents} input={{ tenantId, ...filter }} unfilteredHref={paths.events(tenant)}>
        {(page) => <EventList tenantId={tenantId} filter={filter} rendered={page} />}
      </FilteredList>
    </>
  );
}
