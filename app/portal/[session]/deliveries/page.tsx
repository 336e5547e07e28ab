"use client";

import { useSearchParams } from "next/navigation";
import { DeliveryFilters } from "@/app/_components/delivery-filters.tsx";
import { filterOf } from "@/app/_data/delivery-filter.ts";
import { nameOf } from "@/components/endpoints/wording.ts";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { DeliveryList } from "../../_parts/delivery-list.tsx";
import { RecoverButton } from "../../_parts/recover.tsx";
import { useRead } from "../../_session/use-portal.ts";

export default function DeliveriesPage() {
  const filter = filterOf(Object.fromEntries(useSearchParams()));
  const endpoints = useRead("listEndpoints", { limit: 250 }, false).data?.data ?? [];
  const endpointNames = Object.fromEntries(endpoints.map((endpoint) => [endpoint.id, nameOf(endpoint)]));
  const chosen = endpoints.find(({ id }) => id === filter.endpointId);
  return (
    <>
      <PageHeader title="Deliveries" actions={<RecoverButton endpoint={chosen} />} />
      <DeliveryFilters endpointNames={endpointNames} />
      <DeliveryList filter={filter} />
    </>
  );
}
