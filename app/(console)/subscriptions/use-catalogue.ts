import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { CatalogueEntry } from "@/components/subscriptions/type-picker.tsx";
import { readCatalogueAction } from "./actions.ts";

/** Follows a form's choice of tenant. The server has rendered the catalogue of the first. */
export function useCatalogue(tenantId: string, rendered: CatalogueEntry[]): CatalogueEntry[] {
  const [firstTenantId] = useState(tenantId);
  const isChanged = tenantId !== firstTenantId;
  const { data = rendered } = useQuery({
    queryKey: ["catalogue", tenantId],
    queryFn: () => readCatalogueAction(tenantId),
    enabled: isChanged,
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  return isChanged ? data : rendered;
}
