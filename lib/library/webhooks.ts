import { connect, type Pool } from "../db/database.ts";
import type { Receipt } from "../events/new-event.ts";
import { parseInput } from "../input.ts";
import { SetupError } from "../problem.ts";
import { deliverSchema, fireSchema, publish } from "./publish.ts";
import type { Transaction } from "./transaction.ts";

export interface WebhooksOptions {
  /** For events that are published with no `tx`. By default, `DATABASE_URL`. */
  databaseUrl?: string;
}

export interface PublishOptions {
  /** Left out, it is `default`. Null, undefined and empty are refused, so that a missing value reaches nobody. */
  tenant?: string;
  /** The event commits or rolls back with this transaction. With none, it commits at once. */
  tx?: Transaction;
  /** Publishing again with this key and content adds no second event. */
  idempotencyKey?: string | null;
  /** Events with one key arrive in order at endpoints that order by key. */
  orderingKey?: string | null;
}

export interface Webhooks {
  /**
   * Publishes an event to every endpoint that subscribes to it. A refusal throws and leaves `tx` usable.
   *
   * @example
   * await db.transaction(async (tx) => {
   *   await tx.insert(orders).values(order);
   *   await webhooks.fire("order.created", order, { tenant: "acme", tx });
   * });
   */
  fire(type: string, data: unknown, options?: PublishOptions): Promise<Receipt>;
  /**
   * Publishes an event to one endpoint, which needs no subscription.
   *
   * @example
   * await webhooks.deliver(endpointId, "alert.raised", alert, { tenant: "acme" });
   */
  deliver(endpointId: string, type: string, data: unknown, options?: PublishOptions): Promise<Receipt>;
  /** Closes the library's own connections, if it opened any. */
  close(): Promise<void>;
}

/**
 * Opens no connection until an event is published outside a transaction.
 *
 * @example
 * const webhooks = createWebhooks({ databaseUrl: process.env.DATABASE_URL });
 */
export function createWebhooks({ databaseUrl = process.env.DATABASE_URL }: WebhooksOptions = {}): Webhooks {
  let pool: Pool | undefined;

  function ownPool(): Pool {
    if (!databaseUrl)
      throw new SetupError("To publish with no tx, give createWebhooks a databaseUrl or set DATABASE_URL.");
    // A burst of events waits for a connection for as long as it takes. The pool is small, for serverless hosts.
    pool ??= connect(databaseUrl, { max: 5, queue_timeout: 0, unref_sockets: true }).sql;
    return pool;
  }

  return {
    async fire(type, data, { tx = ownPool(), ...options } = {}) {
      return publish(tx, parseInput(fireSchema, { tenant: "default", ...options, type, data }));
    },
    async deliver(endpointId, type, data, { tx = ownPool(), ...options } = {}) {
      return publish(tx, parseInput(deliverSchema, { tenant: "default", ...options, type, data, endpointId }));
    },
    async close() {
      const open = pool;
      pool = undefined;
      await open?.end();
    },
  };
}
