import { getEndpoint } from "@/lib/endpoints/read.ts";
import { search } from "@/lib/search/search.ts";
import { getAttention } from "@/lib/stats/attention.ts";
import { getEndpointStats, getStats } from "@/lib/stats/read.ts";
import { getStatus } from "@/lib/stats/status.ts";
import { listTenants } from "@/lib/tenants/read.ts";
import { deliveryQueries } from "./delivery-queries.ts";

/** What the browser may fetch through `useOperation`. It does so with GET, so list only operations that read. */
export const queries = {
  ...deliveryQueries,
  attention: getAttention,
  endpoint: getEndpoint,
  endpointStats: getEndpointStats,
  search,
  stats: getStats,
  status: getStatus,
  tenants: listTenants,
};

export type Queries = typeof queries;
