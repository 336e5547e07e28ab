"use server";

import { act } from "@/app/_server/call.ts";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { rules } from "@/lib/bulk/actions.ts";
import { cancelBulkOperation } from "@/lib/bulk/operations.ts";
import { bulkDeliveries } from "@/lib/bulk/start.ts";
import { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "@/lib/deliveries/actions.ts";
import type { Filter } from "./filter.ts";

const operations = {
  "send-now": sendDeliveryNow,
  replay: replayDelivery,
  cancel: cancelDelivery,
  delete: deleteDelivery,
};

export async function changeDeliveryAction(action: DeliveryAction, deliveryId: string) {
  return act<typeof deleteDelivery.input, (typeof operations)[DeliveryAction]["output"]>(operations[action], {
    deliveryId,
  });
}

/** Also answers the filter to go ahead with. It ends now, so that what is published during the review is left alone. */
export async function reviewBulkAction(action: DeliveryAction, tenantId: string | undefined, given: Filter) {
  const { statuses: changeable } = rules[action];
  const wanted = changeable.filter((status) => given.status?.includes(status) ?? true);
  const isNarrowed = wanted.length < changeable.length;
  if (isNarrowed && wanted.length > 1) {
    return { ok: false as const, status: 422, message: "Filter by a single status first.", errors: [] };
  }
  const filter = {
    ...given,
    status: isNarrowed ? (wanted[0] ?? given.status?.[0] ?? null) : undefined,
    until: Date.parse(given.until ?? "") < Date.now() ? given.until : new Date().toISOString(),
  };
  const result = await act(bulkDeliveries, { tenantId, action, filter, dryRun: true });
  return result.ok ? { ...result, data: { filter, count: "count" in result.data ? result.data.count : 0 } } : result;
}

export async function startBulkAction(action: DeliveryAction, tenantId: string | undefined, filter: unknown) {
  return act(bulkDeliveries, { tenantId, action, filter });
}

export async function stopBulkAction(operationId: string) {
  return act(cancelBulkOperation, { operationId });
}
