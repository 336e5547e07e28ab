import { z } from "zod";
import { type Principal, roles } from "../access/principal.ts";
import { CatalogueCache } from "../event-types/cache.ts";
import { parseInput, storableText, tenantIdSchema } from "../input.ts";
import { Connection, type ConnectionOptions } from "./connection.ts";
import type { EventMap } from "./event-map.ts";
import { createMethods, type Methods } from "./methods.ts";
import { publish } from "./publish.ts";
import { createPublisher, type EventOptions, type Publisher } from "./publisher.ts";
import type { Transaction } from "./transaction.ts";

export interface WebhooksOptions<Events extends EventMap = EventMap> extends ConnectionOptions {
  /** A zod schema for each event type. It types and checks what `fire` and `deliver` take. */
  events?: Events;
}

export interface PublishOptions extends EventOptions {
  /** The event commits or rolls back with this transaction. With none, it commits at once. */
  tx?: Transaction;
}

export interface Webhooks<Events extends EventMap = EventMap> extends Publisher<Events, PublishOptions> {
  /**
   * Every operation of the REST API, with the rights of this principal and under its name in the audit log.
   *
   * @example
   * const acme = webhooks.as({ role: "manage", tenantId: "acme", actor: `user:${user.id}` });
   * await acme.createEndpoint({ tenantId: "acme", url, eventTypes: ["order.*"] });
   */
  as(principal: Omit<Principal, "isPortal">): Methods;
  /** Closes the library's own connections, if it opened any. */
  close(): Promise<void>;
}

// Nothing has a default, so that a missing value never grants more than was meant.
const principalSchema = z.strictObject({
  role: z.enum(roles),
  tenantId: z.string("Must be a tenant's id, or null for the whole instance.").pipe(tenantIdSchema).nullable(),
  actor: storableText(256).min(1, "Must not be empty."),
});

/**
 * Opens no connection until one is needed. Publishing in a `tx` never needs one.
 *
 * @example
 * const webhooks = createWebhooks({ events: { "order.created": z.object({ id: z.int() }) } });
 */
export function createWebhooks<Events extends EventMap = EventMap>({
  events,
  ...options
}: WebhooksOptions<Events> = {}): Webhooks<Events> {
  const connection = new Connection(options);

  function as(given: Principal): Methods {
    const principal = parseInput(principalSchema, given);
    return createMethods(async (operation, input) => operation.call(await connection.runtime(), principal, input));
  }

  const admin = as({ role: "admin", tenantId: null, actor: "library" });
  const catalogue = new CatalogueCache();
  const publisher = createPublisher(events, admin, (fields, tx: Transaction = connection.db.sql) =>
    publish(tx, catalogue, fields),
  );
  return {
    ...publisher,
    registerEvents: () => publisher.registerEvents().finally(() => catalogue.expire()),
    as,
    close: () => connection.close(),
  };
}
