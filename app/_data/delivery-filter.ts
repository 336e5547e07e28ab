import type { z } from "zod";
import type { listDeliveries } from "@/lib/deliveries/read.ts";

export type Filter = Omit<z.input<typeof listDeliveries.input>, "tenantId" | "limit" | "cursor">;

/** The filter that a URL states. The operations check its values. */
export function filterOf(query: Record<string, string | undefined>): Filter {
  const { status, endpointId, eventId, eventType, errorCode, since, until } = query;
  const fields = { status: status?.split(","), endpointId, eventId, eventType, errorCode, since, until };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
