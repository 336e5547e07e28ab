// Who may call each operation, written apart from the operations so that the two can be compared.
// A row is the least role for staff and keys, the least for a portal session, and an input made from a tenant's records.
// A fourth entry is the refusal that this input meets once access is granted.

/** Only for a principal of the whole instance. */
const instance = (role) => `instance ${role}`;
const closed = null;

const nothing = () => ({});
const tenant = ({ tenantId }) => ({ tenantId });
const pick =
  (...names) =>
  (extra = {}) =>
  (records) => ({ ...Object.fromEntries(names.map((name) => [name, records[name]])), ...extra });
const ofTenant = pick("tenantId");
const ofEndpoint = pick("tenantId", "endpointId");
const ofSecret = pick("tenantId", "endpointId", "secretId");
const ofSubscription = pick("tenantId", "subscriptionId");
const ofEvent = pick("tenantId", "eventId");
const ofDelivery = pick("tenantId", "deliveryId");
const ofBulk = pick("tenantId", "operationId");
const ofSource = pick("sourceId");
const ofUser = pick("userId");
const ofWaiting = ({ tenantId, waitingId }) => ({ tenantId, deliveryId: waitingId });
const pulling = (extra) => (records) => ({ ...ofTenant(extra)(records), endpointId: records.pullEndpointId });
const event = { type: "order.created", data: {} };
const secret = "a-shared-token-of-some-length";

export const accessTable = {
  "api_key.create": ["admin", closed, ofTenant({ name: "CI", role: "view" })],
  "api_key.list": ["view", closed, tenant],
  "api_key.revoke": ["admin", closed, pick("tenantId", "keyId")()],
  "attempt.list": ["view", closed, ofEndpoint()],
  "audit.list": ["view", closed, tenant],
  "bulk.cancel": ["manage", "manage", ofBulk()],
  "bulk.get": ["view", "view", ofBulk()],
  "bulk.list": ["view", closed, tenant],
  "delivery.bulk": [
    "manage",
    "manage",
    ({ tenantId, deliveryId }) => ({ tenantId, action: "replay", filter: { ids: [deliveryId] } }),
  ],
  "delivery.cancel": ["manage", closed, ofWaiting],
  "delivery.delete": ["admin", closed, ofDelivery()],
  "delivery.get": ["view", "view", ofDelivery()],
  "delivery.list": ["view", "view", ofEndpoint()],
  "delivery.list_attempts": ["view", "view", ofDelivery()],
  "delivery.replay": ["manage", "manage", ofDelivery()],
  "delivery.send_now": ["manage", "manage", ofWaiting],
  "endpoint.acknowledge": [
    "manage",
    closed,
    pulling({ messages: [{ deliveryId: `dlv_${"0".repeat(32)}`, attempt: 1 }] }),
  ],
  "endpoint.create": ["manage", "manage", ofTenant({ kind: "pull", eventTypes: ["*"] })],
  "endpoint.delete": ["admin", "manage", pulling()],
  "endpoint.get": ["view", "view", ofEndpoint()],
  "endpoint.list": ["view", "view", ofTenant({ withActivity: true })],
  "endpoint.pause": ["manage", "manage", ofEndpoint()],
  "endpoint.pull": ["manage", closed, ofEndpoint({ waitSeconds: 1 }), "invalid_state"],
  "endpoint.resume": ["manage", "manage", ofEndpoint({ backlog: "cancel" })],
  "endpoint.test": ["manage", "manage", ofEndpoint()],
  "endpoint.update": ["manage", "manage", ofEndpoint({ name: "Renamed" })],
  "event.erase": ["admin", closed, ofEvent()],
  "event.get": ["view", closed, ofEvent()],
  "event.list": ["view", closed, tenant],
  "event.publish": ["manage", closed, ofTenant(event)],
  "event.publish_batch": ["manage", closed, ofTenant({ events: [event] })],
  "event.replay": ["manage", closed, ofEvent()],
  "event.replay_range": ["manage", closed, ofEndpoint({ since: "2020-01-01T00:00:00Z" })],
  "event_type.delete": [instance("admin"), closed, () => ({ name: "order.created" })],
  "event_type.get": ["view", "view", () => ({ name: "order.created" })],
  "event_type.list": ["view", "view", tenant],
  "event_type.save": [instance("admin"), closed, () => ({ name: "order.paid" })],
  "metrics.get": [instance("view"), closed, nothing],
  "portal.create_link": ["manage", closed, ofTenant({ role: "view" })],
  "portal.end_sessions": ["manage", closed, tenant],
  "search.run": ["view", closed, ({ tenantId, eventId }) => ({ tenantId, q: eventId })],
  "secret.list": ["view", "view", ofEndpoint()],
  "secret.reveal": ["admin", "manage", ofSecret()],
  "secret.revoke": ["admin", closed, ofSecret()],
  "secret.rotate": ["admin", "manage", ofEndpoint()],
  "sending.get": ["view", closed, nothing],
  "sending.pause": [instance("admin"), closed, nothing],
  "sending.resume": [instance("admin"), closed, nothing],
  "source.activity": [instance("admin"), closed, ofSource()],
  "source.create": [instance("admin"), closed, () => ({ kind: "inbound", name: "new", scheme: "token", secret })],
  "source.delete": [instance("admin"), closed, ofSource()],
  "source.get": [instance("admin"), closed, ofSource()],
  "source.list": [instance("admin"), closed, nothing],
  "source.list_tables": [instance("admin"), closed, nothing],
  "source.repair": [instance("admin"), closed, ofSource(), "invalid_state"],
  "source.rotate_secret": [instance("admin"), closed, ofSource({ secret })],
  "source.update": [instance("admin"), closed, ofSource({ active: false })],
  "stats.get": ["view", closed, tenant],
  "stats.get_attention": ["view", closed, tenant],
  "stats.get_endpoint": ["view", "view", ofEndpoint()],
  "stats.get_status": ["view", closed, nothing],
  "subscription.create": ["manage", "manage", ofEndpoint({ eventTypes: ["*"] })],
  "subscription.delete": ["manage", "manage", ofSubscription()],
  "subscription.get": ["view", "view", ofSubscription()],
  "subscription.list": ["view", "view", ofEndpoint()],
  "subscription.preview": ["view", closed, ofTenant({ eventTypes: ["*", "process.*"] })],
  "subscription.update": ["manage", "manage", ofSubscription({ active: false })],
  "tenant.create": [instance("admin"), closed, () => ({ id: "new" })],
  "tenant.delete": [instance("admin"), closed, tenant],
  "tenant.get": ["view", closed, tenant],
  "tenant.list": ["view", closed, nothing],
  "tenant.update": [instance("admin"), closed, ofTenant({ name: "Renamed" })],
  // No principal in the test is a console user.
  "user.change_password": ["view", closed, () => ({ currentPassword: secret, newPassword: secret }), "not_found"],
  "user.create": [instance("admin"), closed, ofTenant({ email: "new@example.com", role: "view", password: secret })],
  "user.delete": [instance("admin"), closed, ofUser()],
  "user.list": [instance("admin"), closed, nothing],
  "user.update": [instance("admin"), closed, ofUser({ role: "manage" })],
};
