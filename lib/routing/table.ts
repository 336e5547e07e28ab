import type { Sql } from "../db/database.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import { compileRules, type RuleSettings, type Rules } from "./rules.ts";
import { patternsMatching } from "./type-patterns.ts";

export type Destination = Pick<EndpointRow, "id" | "number" | "ordering" | "bodyFormat">;

/** One way for an event to reach an endpoint: a subscription, or the endpoint's id on the event itself. */
export interface Route extends Rules {
  /** Lower for an older subscription. */
  rank: number;
  destination: Destination;
  /** An instance admin chose its types, so those that it names may be internal. */
  opensInternal?: boolean;
  isCustomerOwned?: boolean;
  /** Its endpoint has stopped collecting, so it makes no delivery. Its shaping still bounds a customer's routes. */
  isDormant?: boolean;
}

/** A tenant's subscriptions, compiled and indexed by pattern, so that those of other types cost nothing. */
export class RoutingTable {
  readonly #byPattern = new Map<string, Route[]>();
  readonly #direct = new Map<string, Route>();

  /** Returns the one object that stands for the endpoint in all of its routes. */
  addEndpoint(destination: Destination): Destination {
    const route = this.#direct.get(destination.id) ?? { rank: 0, destination, ...compileRules({}) };
    this.#direct.set(destination.id, route);
    return route.destination;
  }

  addSubscription(patterns: string[], route: Route): void {
    for (const pattern of patterns) {
      const routes = this.#byPattern.get(pattern) ?? [];
      routes.push(route);
      this.#byPattern.set(pattern, routes);
    }
  }

  /** Oldest first, and before filters. */
  routesFor(event: { eventType: string; endpointId: string | null }, isInternal: boolean): Route[] {
    if (event.endpointId) return [this.#direct.get(event.endpointId) ?? []].flat();
    const routes = patternsMatching(event.eventType)
      .flatMap((pattern) => (isInternal && pattern === "*" ? [] : (this.#byPattern.get(pattern) ?? [])))
      .filter((route) => !isInternal || route.opensInternal)
      .sort((a, b) => a.rank - b.rank);
    // Otherwise a customer could get round an admin's shaping with a second subscription or endpoint.
    const bounds = routes.flatMap(({ shape, isCustomerOwned }) => (shape && !isCustomerOwned ? [shape] : []));
    return routes
      .filter((route) => !route.isDormant)
      .map((route) => (route.isCustomerOwned && bounds.length > 0 ? { ...route, bounds } : route));
  }

  /** About the most deliveries that one event can make. */
  fanOut(): number {
    let most = 1;
    // A type that a pattern matches is also matched by the wider ones, and by no others.
    for (const pattern of this.#byPattern.keys()) {
      const counts = [...new Set(patternsMatching(pattern))].map((wider) => this.#byPattern.get(wider)?.length ?? 0);
      most = Math.max(
        most,
        counts.reduce((sum, count) => sum + count),
      );
    }
    return most;
  }
}

type Row = Destination &
  Pick<EndpointRow, "tenantId" | "collecting"> &
  RuleSettings & { eventTypes: string[] | null; opensInternal: boolean; isCustomerOwned: boolean };

/** Has an entry for each tenant asked for. Hold the tenants' locks if the tables are to be routed by. */
export async function loadRoutingTables(sql: Sql, tenantIds: string[]): Promise<Map<string, RoutingTable>> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('ep', endpoint.id) as id, endpoint.tenant_id, number, ordering, body_format, collecting,
      event_types, filter, detail, include_fields, exclude_fields, lock_keys, is_customer_owned,
      public_subscription.id is null as opens_internal
    from webhooks.endpoint
    left join webhooks.subscription on subscription.endpoint_id = endpoint.id and subscription.active
    left join webhooks.public_subscription on public_subscription.id = subscription.id
    where endpoint.tenant_id = any (${tenantIds}::text[]) and endpoint.deleted_at is null
    order by subscription.id`;

  const tables = new Map(tenantIds.map((tenantId) => [tenantId, new RoutingTable()]));
  for (const [rank, row] of rows.entries()) {
    const table = tables.get(row.tenantId);
    const { id, number, ordering, bodyFormat, opensInternal, isCustomerOwned } = row;
    const destination = table?.addEndpoint({ id, number, ordering, bodyFormat });
    if (!destination || !row.eventTypes) continue;
    const marks = { opensInternal, isCustomerOwned, isDormant: !row.collecting };
    table?.addSubscription(row.eventTypes, { rank, destination, ...marks, ...compileRules(row) });
  }
  return tables;
}
