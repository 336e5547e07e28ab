import { createHash } from "node:crypto";

/** Traffic, described once so that every sender is given the same work. */
export interface Workload {
  /** Prefixes the names of its tenants and endpoints. */
  name: string;
  events: number;
  eventBytes: number;
  tenants: number;
  /** Each of them gets every event of its tenant. */
  endpointsPerTenant: number;
  /** How long the receiver takes to answer, in milliseconds. */
  reply: number | "never";
  /** Endpoint settings that differ from the defaults. */
  limits?: { maxConcurrency?: number; rateLimit?: { limit: number; periodSeconds: number } };
  /** In place of `eventType`. */
  subscribesTo?: string;
  orderingKeys?: number;
  filteredAndShaped?: boolean;
  tls?: boolean;
}

export interface Target {
  tenant: string;
  url: string;
  secret: string;
}

/** Only this workload's deliveries are counted. Any other is a neighbour. */
export const measured = "measured";

export const eventType = "order.created";

/** Every generated order passes, so the filter adds work and removes none. */
export const shaping = { minTotal: 1, statuses: ["placed", "paid", "shipped"], hiddenCustomerField: "email" };

export function deliveriesOf({ events, endpointsPerTenant }: Workload): number {
  return events * endpointsPerTenant;
}

export function tenantOf({ name, tenants }: Workload, index: number): string {
  return `${name}-${index % tenants}`;
}

export function targetsOf(workload: Workload, receiverOrigin: string): Target[] {
  return Array.from({ length: workload.tenants * workload.endpointsPerTenant }, (_, index) => {
    const path = `/${workload.name}/${workload.reply}/${index}`;
    const secret = `whsec_${signingKeyOf(path).toString("base64")}`;
    return { tenant: tenantOf(workload, index), url: receiverOrigin + path, secret };
  });
}

/** Derived from the path, so that the receiver needs no list of endpoints. */
export function signingKeyOf(path: string): Buffer {
  return createHash("sha256").update(path).digest();
}
