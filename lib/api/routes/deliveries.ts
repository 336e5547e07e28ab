import { listAttempts, listDeliveryAttempts } from "../../attempts/list.ts";
import { cancelBulkOperation, getBulkOperation, listBulkOperations } from "../../bulk/operations.ts";
import { bulkDeliveries } from "../../bulk/start.ts";
import { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "../../deliveries/actions.ts";
import { getDelivery, listDeliveries } from "../../deliveries/read.ts";
import { route } from "../route.ts";

const deliveries = "/tenants/{tenantId}/deliveries";
const delivery = `${deliveries}/{deliveryId}`;
const bulkOperations = "/tenants/{tenantId}/bulk-operations";

export const deliveryRoutes = [
  route("get", deliveries, listDeliveries),
  route("post", `${deliveries}/bulk`, bulkDeliveries),
  route("get", delivery, getDelivery),
  route("delete", delivery, deleteDelivery, { status: 204 }),
  route("post", `${delivery}/send-now`, sendDeliveryNow),
  route("post", `${delivery}/replay`, replayDelivery),
  route("post", `${delivery}/cancel`, cancelDelivery),
  route("get", `${delivery}/attempts`, listDeliveryAttempts),
  route("get", "/tenants/{tenantId}/attempts", listAttempts),
  route("get", bulkOperations, listBulkOperations),
  route("get", `${bulkOperations}/{operationId}`, getBulkOperation),
  route("post", `${bulkOperations}/{operationId}/cancel`, cancelBulkOperation),
];
