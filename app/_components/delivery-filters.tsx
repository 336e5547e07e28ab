"use client";

import { FilterBar, FilterChip, SelectFilter, TextFilter } from "@/app/_components/filters.tsx";
import { TimeFilter } from "@/app/_components/time-filter.tsx";
import { statusWords } from "@/components/ui/badge.tsx";
import { Code } from "@/components/ui/code.tsx";

const statuses = {
  ...statusWords("pending", "retrying", "delivered", "dead_letter", "cancelled"),
  "pending,retrying": "Pending or retrying",
  "retrying,dead_letter": "Retrying or dead",
};

const asCode = (value: string) => <Code>{value}</Code>;

export function DeliveryFilters({ endpointNames }: { endpointNames: Record<string, string> }) {
  return (
    <FilterBar>
      <SelectFilter name="status" label="Status" any="Any status" options={statuses} />
      <SelectFilter name="endpointId" label="Endpoint" any="All endpoints" options={endpointNames} />
      <TextFilter name="eventType" label="Event type" />
      <TimeFilter />
      <FilterChip name="eventId" label="Event" show={asCode} />
      <FilterChip name="errorCode" label="Cause" show={asCode} />
    </FilterBar>
  );
}
