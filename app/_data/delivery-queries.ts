import { listDeliveryAttempts } from "@/lib/attempts/list.ts";
import { getBulkOperation, listBulkOperations } from "@/lib/bulk/operations.ts";
import { getDelivery, listDeliveries } from "@/lib/deliveries/read.ts";
import { listEvents } from "@/lib/events/read.ts";
import { listWatchableTables } from "@/lib/tables/watchable.ts";

export const deliveryQueries = {
  bulkOperation: getBulkOperation,
  bulkOperations: listBulkOperations,
  deliveries: listDeliveries,
  delivery: getDelivery,
  deliveryAttempts: listDeliveryAttempts,
  events: listEvents,
  watchableTables: listWatchableTables,
};
