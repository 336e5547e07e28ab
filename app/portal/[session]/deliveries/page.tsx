"use client";

import { FilterBar, SelectFilter, TextFilter, useFilters } from "@/app/_components/filters.tsx";
import { TimeFilter } from "@/app/_components/time-filter.tsx";
import { statusNames } from "@/components/deliveries/wording.ts";
import { nameOf } from "@/components/endpoints/wording.ts";
import { PageHeader } from "@/components/ui/page-header.tsx";
import { DeliveryList } from "../../_parts/delivery-list.tsx";
import { RecoverButton } from "../../_parts/recover.tsx";
import { useRead } from "../../_session/use-portal.ts";

const filterNames = ["status", "endpointId", "eventType", "since", "until"] as const;

export default function DeliveriesPage() {
  const [values] = useFilters(...filterNames);
  const filter = Object.fromEntries(filterNames.flatMap((name) => (values[name] ? [[name, values[name]]] : [])));
  const endpoints = useRead("listEndpoints", { limit: 250 }, false).data?.data ?? [];
  const endpointNames = Object.fromEntries(endpoints.map((endpoint) => [endpoint.id, nameOf(endpoint)]));
  const chosen = endpoints.find(({ id }) => id === values.endpointId);
  return (
    <>
      <PageHeader title="Deliveries" actions={<RecoverButton endpoint={chosen} />} />
      <FilterBar>
        <SelectFilter name="status" label="Status" any="Any status" options={statusNames} />
        <SelectFilter name="endpointId" label="Endpoint" any="All endpoints" options={endpointNames} />
        <TextFilter name="eventType" label="Event type" />
        <TimeFilter />
      </FilterBar>
      <DeliveryList filter={filter} />
    </>
  );
}
