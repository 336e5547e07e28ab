import { listDeliveryAttempts } from "@/lib/attempts/list.ts";
import { getBulkOperation, listBulkOperations } from "@/lib/bulk/operations.ts";
import { getDelivery, listDeliveries } from "@/lib/deliveries/read.ts";
import { getEndpoint } from "@/lib/endpoints/read.ts";
import { listEvents } from "@/lib/events/read.ts";
import { search } from "@/lib/search/search.ts";
import { getAttention } from "@/lib/stats/attention.ts";
import { getEndpointStats, getStats } from "@/lib/stats/read.ts";
import { getStatus } from "@/lib/stats/status.ts";
import { listWatchableTables } from "@/lib/tables/watchable.ts";
import { listTenants } from "@/lib/tenants/read.ts";

/** What the browser may fetch through `useOperation`. It does so with GET, so list only operations that read. */
export const queries = {
  attention: getAttention,
  bulkOperation: getBulkOperation,
  bulkOperations: listBulkOperations,
  deliveries: listDeliveries,
  delivery: getDelivery,
  deliveryAttempts: listDeliveryAttempts,
  endpoint: getEndpoint,
  endpointStats: getEndpointStats,
  events: listEvents,
  search,
  stats: getStats,
  status: getStatus,
  tenants: listTenants,
  watchableTables: listWatchableTables,
};

export type Queries = typeof queries;
