import type { z } from "zod";
import type { Receipt } from "../events/new-event.ts";
import { parseInput } from "../input.ts";
import { type DataOf, type EventMap, parseData, type Registration, registerEvents } from "./event-map.ts";
import type { Methods } from "./methods.ts";
import { type ProcessOptions, runProcess } from "./process.ts";
import { deliverSchema, type EventFields, fireSchema } from "./publish.ts";

export interface EventOptions {
  /** Left out, it is `default`. Null, undefined and empty are refused, so that a missing value reaches nobody. */
  tenant?: string;
  /** Publishing again with this key and content adds no second event. */
  idempotencyKey?: string | null;
  /** Events with one key arrive in order at endpoints that order by key. */
  orderingKey?: string | null;
}

export interface Publisher<Events extends EventMap, Options> {
  /**
   * Publishes an event to every endpoint that subscribes to it. A refusal throws and leaves `tx` usable.
   *
   * @example
   * await db.transaction(async (tx) => {
   *   await tx.insert(orders).values(order);
   *   await webhooks.fire("order.created", order, { tenant: "acme", tx });
   * });
   */
  fire<Type extends keyof Events & string>(type: Type, data: DataOf<Events[Type]>, options?: Options): Promise<Receipt>;
  /**
   * Publishes an event to one endpoint, which needs no subscription.
   *
   * @example
   * await webhooks.deliver(endpointId, "alert.raised", alert, { tenant: "acme" });
   */
  deliver<Type extends keyof Events & string>(
    endpointId: string,
    type: Type,
    data: DataOf<Events[Type]>,
    options?: Options,
  ): Promise<Receipt>;
  /**
   * Returns or rethrows what `run` does, and publishes `process.<name>.completed` or `.failed`.
   *
   * @example
   * const invoices = await webhooks.process("invoice_run", () => issueInvoices());
   */
  process<Result>(name: string, run: () => Result, options?: ProcessOptions): Promise<Awaited<Result>>;
  /**
   * Saves the event map's types in the catalogue. It is safe to repeat, so call it on each release.
   *
   * @example
   * for (const { name, warnings } of await webhooks.registerEvents()) console.log(name, ...warnings);
   */
  registerEvents(): Promise<Registration[]>;
}

type GivenEvent<Tx> = { type: string; data: unknown; endpointId?: string; tx?: Tx };

/** What the library and the HTTP client share. `publish` gets checked fields, and the `tx` if there is one. */
export function createPublisher<Events extends EventMap, Tx>(
  events: Events | undefined,
  admin: Methods,
  publish: (fields: EventFields, tx?: Tx) => Promise<Receipt>,
): Publisher<Events, EventOptions & { tx?: Tx }> {
  async function check(schema: z.ZodType<EventFields>, { tx, ...event }: GivenEvent<Tx>) {
    const data = events ? parseData(events, event.type, event.data) : event.data;
    return publish(parseInput(schema, { tenant: "default", ...event, data }), tx);
  }

  return {
    fire: (type, data, options) => check(fireSchema, { ...options, type, data }),
    deliver: (endpointId, type, data, options) => check(deliverSchema, { ...options, endpointId, type, data }),
    process: (name, run, options) =>
      runProcess(async (event) => publish(parseInput(fireSchema, event)), name, run, options),
    registerEvents: () => registerEvents(events ?? {}, admin),
  };
}
