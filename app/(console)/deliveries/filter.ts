import type { z } from "zod";
import type { listDeliveriesOfAnyStatus } from "./any-status.ts";

export type Filter = Omit<z.input<typeof listDeliveriesOfAnyStatus.input>, "tenantId" | "limit" | "cursor">;

/** The filter that a URL states. The operations check its values. */
export function filterOf(query: Record<string, string | undefined>): Filter {
  const { status, endpointId, eventId, eventType, errorCode, since, until } = query;
  const fields = { status: status?.split(","), endpointId, eventId, eventType, errorCode, since, until };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
