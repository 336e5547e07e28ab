import type { Role } from "./principal.ts";

/**
 * All that a portal session may call, with the role that it needs there. An operation that is not listed is refused,
 * so a new one is closed to customers until someone decides otherwise. A customer owns its endpoints, so `manage`
 * also reveals, rotates and deletes.
 */
export const portalOperations: Readonly<Record<string, Role | undefined>> = {
  "bulk.get": "view",
  "bulk.cancel": "manage",
  "delivery.list": "view",
  "delivery.get": "view",
  "delivery.list_attempts": "view",
  "delivery.replay": "manage",
  "delivery.send_now": "manage",
  "delivery.bulk": "manage",
  "endpoint.list": "view",
  "endpoint.get": "view",
  "endpoint.create": "manage",
  "endpoint.update": "manage",
  "endpoint.delete": "manage",
  "endpoint.pause": "manage",
  "endpoint.resume": "manage",
  "endpoint.test": "manage",
  "event_type.list": "view",
  "event_type.get": "view",
  "secret.list": "view",
  "secret.reveal": "manage",
  "secret.rotate": "manage",
  "stats.get_endpoint": "view",
  "subscription.list": "view",
  "subscription.get": "view",
  "subscription.create": "manage",
  "subscription.update": "manage",
  "subscription.delete": "manage",
};
