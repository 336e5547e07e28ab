type Query = Record<string, string | null | undefined>;

/** Null or undefined is every tenant that the user may see. */
type Tenant = string | null | undefined;

export type DeliveryQuery = Partial<
  Record<"status" | "endpointId" | "eventId" | "eventType" | "errorCode" | "since" | "until" | "delivery", string>
>;

export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return search.size > 0 ? `${path}?${search}` : path;
}

/** Every address in the console. A link to a record carries the record's tenant; a link to a list, the chosen one. */
export const paths = {
  home: (tenant: Tenant, range?: string) => withQuery("/", { tenant, range }),
  endpoints: (tenant: Tenant) => withQuery("/endpoints", { tenant }),
  newEndpoint: (tenant: Tenant) => withQuery("/endpoints/new", { tenant }),
  endpoint: (tenant: Tenant, id: string, query?: Partial<Record<"tab" | "range" | "delivery", string>>) =>
    withQuery(`/endpoints/${id}`, { tenant, ...query }),
  newSubscription: (tenant: Tenant, endpointId?: string) => withQuery("/subscriptions/new", { tenant, endpointId }),
  subscription: (tenant: Tenant, id: string) => withQuery(`/subscriptions/${id}`, { tenant }),
  subscriptions: (tenant: Tenant) => withQuery("/subscriptions", { tenant }),
  deliveries: (tenant: Tenant, query?: DeliveryQuery) => withQuery("/deliveries", { tenant, ...query }),
  deliveriesExport: (tenant: Tenant, query?: DeliveryQuery) => withQuery("/deliveries/export", { tenant, ...query }),
  delivery: (tenant: Tenant, id: string) => withQuery("/deliveries", { tenant, delivery: id }),
  events: (tenant: Tenant, query?: { type?: string }) => withQuery("/events", { tenant, ...query }),
  newEvent: (tenant: Tenant) => withQuery("/events/new", { tenant }),
  event: (tenant: Tenant, id: string) => withQuery(`/events/${id}`, { tenant }),
  settings: (tenant: Tenant, section?: string) => withQuery(section ? `/settings/${section}` : "/settings", { tenant }),
  /** With no name, the form for a new one. */
  eventType: (tenant: Tenant, name?: string) => withQuery("/settings/event-types/type", { tenant, name }),
  newSource: (kind: string) => withQuery("/settings/sources/new", { kind }),
  source: (id: string) => `/settings/sources/${id}`,
  editSource: (id: string) => `/settings/sources/${id}/edit`,
  signIn: (next?: string | null) => withQuery("/sign-in", { next: next === "/" ? null : next }),
  noAccess: "/no-access",
};
