// Every operation that has a REST route, by its method's name. Written by `npm run generate`.

export { createApiKey } from "../api-keys/create.ts";
export { listApiKeys } from "../api-keys/list.ts";
export { revokeApiKey } from "../api-keys/revoke.ts";
export { listAttempts, listDeliveryAttempts } from "../attempts/list.ts";
export { listAuditEntries } from "../audit/list.ts";
export { cancelBulkOperation, getBulkOperation, listBulkOperations } from "../bulk/operations.ts";
export { bulkDeliveries, replayEvents } from "../bulk/start.ts";
export { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "../deliveries/actions.ts";
export { getDelivery, listDeliveries } from "../deliveries/read.ts";
export { createEndpoint } from "../endpoints/create.ts";
export { deleteEndpoint } from "../endpoints/delete.ts";
export { pauseEndpoint, resumeEndpoint } from "../endpoints/pause.ts";
export { getEndpoint, listEndpoints } from "../endpoints/read.ts";
export { updateEndpoint } from "../endpoints/update.ts";
export { getEventType, listEventTypes } from "../event-types/read.ts";
export { deleteEventType, saveEventType } from "../event-types/save.ts";
export { eraseEvent } from "../events/erase.ts";
export { publishEvent, publishEvents } from "../events/publish.ts";
export { getEvent, listEvents } from "../events/read.ts";
export { replayEvent } from "../events/replay.ts";
export { sendTestEvent } from "../events/send-test.ts";
export { getSourceActivity } from "../inbound/activity.ts";
export { rotateSourceSecret } from "../inbound/rotate.ts";
export { getSending, pauseSending, resumeSending } from "../instance/sending.ts";
export { createPortalLink, endPortalSessions } from "../portal/links.ts";
export { acknowledgeDeliveries } from "../pull/acknowledge.ts";
export { pullDeliveries } from "../pull/pull.ts";
export { search } from "../search/search.ts";
export { listSecrets, revealSecret } from "../secrets/read.ts";
export { revokeSecret } from "../secrets/revoke.ts";
export { rotateSecret } from "../secrets/rotate.ts";
export { deleteSource } from "../sources/delete.ts";
export { getSource, listSources } from "../sources/read.ts";
export { createSource, updateSource } from "../sources/save.ts";
export { getAttention } from "../stats/attention.ts";
export { getEndpointStats, getStats } from "../stats/read.ts";
export { createSubscription } from "../subscriptions/create.ts";
export { deleteSubscription } from "../subscriptions/delete.ts";
export { previewSubscription } from "../subscriptions/preview.ts";
export { getSubscription, listSubscriptions } from "../subscriptions/read.ts";
export { updateSubscription } from "../subscriptions/update.ts";
export { repairSource } from "../tables/repair.ts";
export { listWatchableTables } from "../tables/watchable.ts";
export { createTenant } from "../tenants/create.ts";
export { deleteTenant } from "../tenants/delete.ts";
export { getTenant, listTenants } from "../tenants/read.ts";
export { updateTenant } from "../tenants/update.ts";
export { createUser, deleteUser, listUsers, updateUser } from "../users/manage.ts";

/** Their routes answer 204. */
export type WithoutReply =
  | "deleteDelivery"
  | "deleteEndpoint"
  | "deleteEventType"
  | "deleteSource"
  | "deleteSubscription"
  | "deleteTenant"
  | "deleteUser"
  | "endPortalSessions"
  | "revokeApiKey";
