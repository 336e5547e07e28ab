"use server";

import type { Filter } from "@/app/_data/delivery-filter.ts";
import { act } from "@/app/_server/call.ts";
import type { DeliveryAction } from "@/components/deliveries/wording.ts";
import { cancelBulkOperation } from "@/lib/bulk/operations.ts";
import { bulkDeliveries } from "@/lib/bulk/start.ts";
import { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "@/lib/deliveries/actions.ts";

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
  const until = Date.parse(given.until ?? "") < Date.now() ? given.until : new Date().toISOString();
  const filter = { ...given, until };
  const result = await act(bulkDeliveries, { tenantId, action, filter, dryRun: true });
  return result.ok ? { ...result, data: { filter, ...("count" in result.data ? result.data : { count: 0 }) } } : result;
}

export async function startBulkAction(action: DeliveryAction, tenantId: string | undefined, filter: unknown) {
  return act(bulkDeliveries, { tenantId, action, filter });
}

export async function stopBulkAction(operationId: string) {
  return act(cancelBulkOperation, { operationId });
}
