import { Download } from "lucide-react";
import type { Metadata } from "next";
import { DeliveryFilters } from "@/app/_components/delivery-filters.tsx";
import { FilteredList } from "@/app/_components/filtered-list.tsx";
import { filterOf } from "@/app/_data/delivery-filter.ts";
import { load, requireUser } from "@/app/_server/call.ts";
import { type PageProps, queryOf } from "@/app/_server/query.ts";
import { paths } from "@/app/paths.ts";
import { ButtonLink } from "@/components/ui/button.tsx";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { Tabs } from "@/components/ui/tabs.tsx";
import { can } from "@/lib/access/principal.ts";
import { listBulkOperations } from "@/lib/bulk/operations.ts";
import { listDeliveries } from "@/lib/deliveries/read.ts";
import { listEndpoints } from "@/lib/endpoints/read.ts";
import { labelOf } from "../endpoints/label.ts";
import { RunningOperations } from "./bulk.tsx";
import { DeliveryList } from "./list.tsx";
import { OpenDelivery } from "./open-delivery.tsx";

export const metadata: Metadata = { title: "Deliveries" };

const views = { All: undefined, "Retry queue": "retrying", "Dead letters": "dead_letter" };

export default async function DeliveriesPage(props: PageProps) {
  const [user, { tenant, cursor, selected: _, delivery: __, ...query }] = await Promise.all([
    requireUser(),
    queryOf(props),
  ]);
  const tenantId = tenant ?? user.tenantId ?? undefined;
  const filter = filterOf(query);
  const [endpoints, running] = await Promise.all([
    load(listEndpoints, { tenantId, limit: 250 }),
    load(listBulkOperations, { tenantId, status: "running" }),
  ]);
  const endpointNames = endpoints.data.map((endpoint) => [endpoint.id, labelOf(endpoint, tenantId)]);
  const tabs = Object.entries(views).map(([label, status]) => ({
    label,
    href: paths.deliveries(tenant, { ...query, status }),
    isCurrent: query.status === status,
  }));

  return (
    <>
      <div>
        <PageHeader
          title="Deliveries"
          actions={
            <ButtonLink download href={paths.deliveriesExport(tenant, query)}>
              <Download /> Export CSV
            </ButtonLink>
          }
        />
        <Tabs label="Views" tabs={tabs} />
      </div>
      <DeliveryFilters endpointNames={Object.fromEntries(endpointNames)} />
      {can(user, "webhooks.manage") && <RunningOperations tenantId={tenantId} rendered={running} />}
      <FilteredList
        list={listDeliveries}
        input={{ tenantId, ...filter, cursor }}
        unfilteredHref={paths.deliveries(tenant)}
      >
        {(page) => <DeliveryList tenantId={tenantId} filter={filter} cursor={cursor} rendered={page} />}
      </FilteredList>
      <OpenDelivery />
    </>
  );
}
