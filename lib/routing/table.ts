import type { Sql } from "../db/database.ts";
import type { EndpointRow, subscription } from "../db/schema/endpoints.ts";
import { compileFilter } from "../filters/compile.ts";
import { compileShape } from "../shaping/compile.ts";
import { patternsMatching } from "./type-patterns.ts";

export type Destination = Pick<EndpointRow, "id" | "number" | "ordering" | "bodyFormat">;

/** One way for an event to reach an endpoint: a subscription, or the endpoint's id on the event itself. */
export interface Route {
  /** Lower for an older subscription. */
  rank: number;
  destination: Destination;
  filter: ReturnType<typeof compileFilter> | null;
  shape: ReturnType<typeof compileShape>;
}

/** A tenant's subscriptions, compiled and indexed by pattern, so that those of other types cost nothing. */
export class RoutingTable {
  readonly #byPattern = new Map<string, Route[]>();
  readonly #direct = new Map<string, Route>();

  addEndpoint(destination: Destination): void {
    this.#direct.set(destination.id, { rank: 0, destination, filter: null, shape: null });
  }

  addSubscription(patterns: string[], route: Route): void {
    for (const pattern of patterns) {
      const routes = this.#byPattern.get(pattern) ?? [];
      routes.push(route);
      this.#byPattern.set(pattern, routes);
    }
  }

  /** Oldest first, and before filters. */
  routesFor(event: { eventType: string; endpointId: string | null }): Route[] {
    if (event.endpointId) return [this.#direct.get(event.endpointId) ?? []].flat();
    return patternsMatching(event.eventType)
      .flatMap((pattern) => this.#byPattern.get(pattern) ?? [])
      .sort((a, b) => a.rank - b.rank);
  }

  /** About the most deliveries that one event can make. */
  fanOut(): number {
    let wildcards = 0;
    let exact = 1;
    for (const [pattern, { length }] of this.#byPattern) {
      if (pattern.endsWith("*")) wildcards += length;
      else exact = Math.max(exact, length);
    }
    return wildcards + exact;
  }
}

type SubscriptionRow = typeof subscription.$inferSelect;

type Row = Destination &
  Pick<EndpointRow, "tenantId" | "collecting"> &
  Pick<SubscriptionRow, "filter" | "detail" | "includeFields" | "excludeFields"> & { eventTypes: string[] | null };

/** Has an entry for each tenant asked for. Hold the tenants' locks if the tables are to be routed by. */
export async function loadRoutingTables(sql: Sql, tenantIds: string[]): Promise<Map<string, RoutingTable>> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('ep', endpoint.id) as id, endpoint.tenant_id, number, ordering, body_format, collecting,
      event_types, filter, detail, include_fields, exclude_fields
    from webhooks.endpoint
    left join webhooks.subscription on subscription.endpoint_id = endpoint.id and subscription.active
    where endpoint.tenant_id = any (${tenantIds}::text[]) and endpoint.deleted_at is null
    order by subscription.id`;

  const tables = new Map(tenantIds.map((tenantId) => [tenantId, new RoutingTable()]));
  for (const [rank, row] of rows.entries()) {
    const table = tables.get(row.tenantId);
    const destination = { id: row.id, number: row.number, ordering: row.ordering, bodyFormat: row.bodyFormat };
    table?.addEndpoint(destination);
    if (!row.eventTypes || !row.collecting) continue;
    const filter = row.filter === null ? null : compileFilter(row.filter);
    table?.addSubscription(row.eventTypes, { rank, destination, filter, shape: compileShape(row) });
  }
  return tables;
}
