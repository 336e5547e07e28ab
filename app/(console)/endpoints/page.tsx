import { Plus, SearchX, Webhook } from "lucide-react";
import type { Metadata } from "next";
import { FilteredList } from "@/app/_components/filtered-list.tsx";
import { FilterBar, SelectFilter, TextFilter } from "@/app/_components/filters.tsx";
import { requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { EndpointsTable } from "@/components/endpoints/table.tsx";
import { statusWords } from "@/components/ui/badge.tsx";
import { ButtonLink } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/card.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { can } from "@/lib/access/principal.ts";
import { listEndpoints } from "@/lib/endpoints/read.ts";

export const metadata: Metadata = { title: "Endpoints" };

const statuses = statusWords("active", "paused", "disabled");
const healths = statusWords("healthy", "probation", "unhealthy");

export default async function EndpointsPage(props: PageProps) {
  const [user, { tenant, search, status, health, cursor }] = await Promise.all([requireUser(), queryOf(props)]);
  const empty =
    search || status || health || cursor ? (
      <EmptyState
        icon={SearchX}
        title="No endpoint matches"
        action={<ButtonLink href={paths.endpoints(tenant)}>Show all endpoints</ButtonLink>}
      >
        The search looks in names, URLs and descriptions.
      </EmptyState>
    ) : (
      <EmptyState icon={Webhook} title="No endpoints yet">
        An endpoint is a URL that receives signed events. Add one, then send it a test.
      </EmptyState>
    );

  return (
    <>
      <PageHeader
        title="Endpoints"
        actions={
          can(user, "webhooks.manage") && (
            <ButtonLink variant="primary" href={paths.newEndpoint(tenant)}>
              <Plus /> Add endpoint
            </ButtonLink>
          )
        }
      />
      <FilterBar>
        <TextFilter name="search" label="Name or URL" />
        <SelectFilter name="status" label="Status" any="Any status" options={statuses} />
        <SelectFilter name="health" label="Health" any="Any health" options={healths} />
      </FilterBar>
      <FilteredList
        list={listEndpoints}
        input={{ tenantId: tenant, search, status, health, cursor, withActivity: true }}
        unfilteredHref={paths.endpoints(tenant)}
      >
        {(page) => (
          <Card flush>
            <EndpointsTable
              endpoints={page.data}
              hrefOf={({ tenantId, id }) => paths.endpoint(tenantId, id)}
              showsTenant={!(tenant ?? user.tenantId)}
              empty={empty}
            />
            <Pager nextCursor={page.nextCursor} />
          </Card>
        )}
      </FilteredList>
    </>
  );
}
