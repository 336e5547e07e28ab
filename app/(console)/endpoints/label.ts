import { nameOf } from "@/components/endpoints/wording.ts";
import type { Endpoint } from "@/lib/endpoints/resource.ts";

/** For a choice among endpoints. With no tenant chosen, it says whose each is. */
export function labelOf(endpoint: Endpoint, chosenTenant: string | undefined): string {
  return chosenTenant ? nameOf(endpoint) : `${nameOf(endpoint)} (${endpoint.tenantId})`;
}
