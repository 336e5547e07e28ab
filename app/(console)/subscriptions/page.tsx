import { Plus } from "lucide-react";
import type { Metadata } from "next";
import { FilteredList } from "@/app/_components/filtered-list.tsx";
import { FilterBar, SelectFilter, TextFilter } from "@/app/_components/filters.tsx";
import { viewOf } from "@/app/_forms/subscription.ts";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { can } from "@/lib/access/principal.ts";
import { listSubscriptions } from "@/lib/subscriptions/read.ts";
import { SubscriptionList } from "./list.tsx";

export const metadata: Metadata = { title: "Subscriptions" };

export default async function SubscriptionsPage(props: PageProps) {
  const [user, { tenant, search, eventType, state, cursor }] = await Promise.all([requireUser(), queryOf(props)]);
  const add = (
    <ButtonLink variant="primary" href={paths.newSubscription(tenant)}>
      <Plus /> Add subscription
    </ButtonLink>
  );
  return (
    <>
      <PageHeader title="Subscriptions" actions={can(user, "webhooks.manage") && add} />
      <FilterBar>
        <TextFilter name="search" label="Endpoint" />
        <TextFilter name="eventType" label="Event type" />
        <SelectFilter name="state" label="Status" any="Any status" options={{ active: "Active", off: "Off" }} />
      </FilterBar>
      <FilteredList
        list={listSubscriptions}
        input={{ tenantId: tenant, search, eventType, active: state && state === "active", cursor }}
        unfilteredHref={paths.subscriptions(tenant)}
      >
        {({ data, nextCursor }) => (
          <Card flush>
            <SubscriptionList
              subscriptions={data.map(viewOf)}
              without={(tenant ?? user.tenantId) ? ["Tenant"] : []}
              isFiltered={Boolean(search ?? eventType ?? state ?? cursor)}
            />
            <Pager nextCursor={nextCursor} />
          </Card>
        )}
      </FilteredList>
    </>
  );
}
