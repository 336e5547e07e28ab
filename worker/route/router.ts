import { LRUCache } from "lru-cache";
import type { Pool, Sql } from "../../lib/db/database.ts";
import { CatalogueCache, readerOn } from "../../lib/event-types/cache.ts";
import { hooksOf } from "../../lib/hooks/hooks.ts";
import { planDeliveries, type RoutingOptions } from "../../lib/routing/plan.ts";
import { storePlan } from "../../lib/routing/store.ts";
import { loadRoutingTables, type RoutingTable } from "../../lib/routing/table.ts";
import type { Runtime } from "../../lib/runtime.ts";
import { HookTurns } from "./hook-turns.ts";
import {
  announceConfig,
  createMissingTenants,
  dropEvents,
  lockWaitingTenants,
  putBack,
  takeEvents,
  type WaitingTenant,
} from "./sql.ts";

/** A batch this size takes some tens of milliseconds, which is how long one tenant's burst can delay another's event. */
const deliveriesPerBatch = 2000;
const tenantsPerBatch = 200;
const cachedTenants = 10_000;

interface CachedTable {
  version: number | null;
  table: RoutingTable;
  fanOut: number;
}

interface Batch {
  events: number;
  deliveries: number;
  hasMore: boolean;
}

/** Turns outbox rows into deliveries, a batch per transaction, taking the tenants in turn. */
export class Router {
  readonly #sql: Pool;
  readonly #tables = new LRUCache<string, CachedTable>({ max: cachedTenants });
  readonly #catalogue = new CatalogueCache();
  readonly #hookTurns = new HookTurns();
  readonly #settings: Runtime["settings"];
  #options: RoutingOptions | undefined;
  #lastTenant = "";

  constructor({ settings }: Runtime, sql: Pool) {
    this.#settings = settings;
    this.#sql = sql;
  }

  /** Loads the code hooks, and throws if their module is broken. The first batch does so too, if need be. */
  async prepare(): Promise<RoutingOptions> {
    const options = { hooks: await hooksOf(this.#settings), isStrict: this.#settings.strictEventTypes };
    await announceConfig(this.#sql, [...options.hooks.types], options.isStrict);
    this.#options = options;
    return options;
  }

  async routeBatch(): Promise<Batch> {
    const options = this.#options ?? (await this.prepare());
    return this.#sql.begin(async (sql) => {
      const waiting = await lockWaitingTenants(sql, this.#lastTenant, tenantsPerBatch);
      const isMidRound = this.#lastTenant !== "" || waiting.length === tenantsPerBatch;
      this.#lastTenant = waiting[tenantsPerBatch - 1]?.id ?? "";

      const held = waiting.filter((tenant) => tenant.routingVersion !== null);
      const others = waiting.filter((tenant) => tenant.routingVersion === null).map((tenant) => tenant.id);
      const created = others.length > 0 ? await createMissingTenants(sql, others) : 0;
      const batch = await this.#route(sql, held, options);
      return { ...batch, hasMore: batch.hasMore || isMidRound || created > 0 };
    });
  }

  async #route(sql: Sql, tenants: WaitingTenant[], options: RoutingOptions): Promise<Batch> {
    if (tenants.length === 0) return { events: 0, deliveries: 0, hasMore: false };
    const cached = await this.#currentTables(sql, tenants);
    const shares = [...cached].map(([tenantId, { fanOut }]) => ({
      tenantId,
      count: Math.min(Math.ceil(deliveriesPerBatch / tenants.length / fanOut), this.#hookTurns.mostEventsOf(tenantId)),
    }));
    // In this order, the catalogue is at least as new as the events.
    const [events, catalogue] = await Promise.all([
      takeEvents(sql, shares).execute(),
      this.#catalogue.current(readerOn(sql)),
    ]);

    const deleted = new Set(tenants.filter((tenant) => tenant.isDeleted).map((tenant) => tenant.id));
    if (deleted.size > 0)
      await dropEvents(
        sql,
        events.filter((event) => deleted.has(event.tenantId)),
      );

    const tables = new Map([...cached].map(([tenantId, { table }]) => [tenantId, table]));
    const turn = options.hooks?.types.size ? this.#hookTurns.begin(events) : undefined;
    const routing = { ...options, tables, catalogue, admits: turn?.admits };
    let deliveries = 0;
    for await (const plan of planDeliveries(sql, routing, turn?.events ?? events)) {
      await storePlan(sql, plan);
      deliveries += plan.deliveries.length;
    }
    const postponed = turn?.end() ?? [];
    if (postponed.length > 0) await putBack(sql, postponed);
    return { events: events.length, deliveries, hasMore: postponed.length > 0 || usedWholeShare(shares, events) };
  }

  /** A change to a tenant's subscriptions waits for the lock that we hold, so its version cannot move under us. */
  async #currentTables(sql: Sql, tenants: WaitingTenant[]): Promise<Map<string, CachedTable>> {
    const stale = tenants.filter(({ id, routingVersion }) => this.#tables.get(id)?.version !== routingVersion);
    const staleIds = stale.map(({ id }) => id);
    const loaded = stale.length > 0 ? await loadRoutingTables(sql, staleIds) : undefined;

    const current = new Map<string, CachedTable>();
    for (const { id, routingVersion } of tenants) {
      const table = loaded?.get(id);
      if (table) this.#tables.set(id, { version: routingVersion, table, fanOut: table.fanOut() });
      const entry = this.#tables.get(id);
      if (entry) current.set(id, entry);
    }
    return current;
  }
}

function usedWholeShare(shares: { tenantId: string; count: number }[], events: { tenantId: string }[]): boolean {
  const taken = new Map<string, number>();
  for (const { tenantId } of events) taken.set(tenantId, (taken.get(tenantId) ?? 0) + 1);
  return shares.some(({ tenantId, count }) => taken.get(tenantId) === count);
}
