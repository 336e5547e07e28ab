import { randomUUID } from "node:crypto";
import { z } from "zod";
import { publishEvent, publishEvents } from "../events/publish.ts";
import { parseInput } from "../input.ts";
import type { EventMap } from "../library/event-map.ts";
import { createMethods, type Input, type Methods } from "../library/methods.ts";
import { createPublisher, type EventOptions, type Publisher } from "../library/publisher.ts";
import { activeTraceparent } from "../library/trace.ts";
import type { Operation } from "../operation.ts";
import { invalidField } from "../problem.ts";
import { version } from "../version.ts";
import { readReply } from "./reply.ts";
import { toRequest } from "./request.ts";
import { send } from "./send.ts";

export interface ClientOptions<Events extends EventMap = EventMap> {
  /** Where Hookwell is served, such as `https://webhooks.example.com`. */
  url: string;
  apiKey: string;
  /** A zod schema for each event type. It types and checks what `fire` and `deliver` take. */
  events?: Events;
  /** Tries after the first. By default, 4. */
  maxRetries?: number;
  /** For each try. By default 15 for reading and publishing, and 90 for the rest, some of which wait for a receiver. */
  timeoutSeconds?: number;
}

export type Client<Events extends EventMap = EventMap> = Methods & Publisher<Events, EventOptions>;

const optionsSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "Must start with http:// or https://." })
    .refine((url) => !url.includes("@"), "Must not hold a user or password.")
    .transform((url) => url.replace(/(\/api\/v1)?\/*$/, "")),
  apiKey: z
    .string()
    .trim()
    .regex(/^[ -~]+$/, "Must be an API key."),
  maxRetries: z.int().min(0).default(4),
  timeoutSeconds: z.number().positive().max(3600).optional(),
});

/**
 * The library's methods over the REST API, for a service that does not share Hookwell's database.
 *
 * @example
 * const client = createClient({ url: "https://webhooks.example.com", apiKey });
 * await client.fire("order.created", order, { tenant: "acme" });
 */
export function createClient<Events extends EventMap = EventMap>({
  events,
  ...options
}: ClientOptions<Events>): Client<Events> {
  const { url, apiKey, maxRetries, timeoutSeconds } = parseInput(optionsSchema, options);

  async function call(operation: Operation, input: Input): Promise<unknown> {
    const keyed = withIdempotencyKeys(operation, input);
    const request = toRequest(operation, keyed ?? input);
    const repeatable = keyed !== undefined || request.method === "GET";
    const transport = {
      url,
      headers: requestHeaders(apiKey, input.traceparent ? undefined : activeTraceparent()),
      maxRetries,
      timeoutSeconds: timeoutSeconds ?? (repeatable ? 15 : 90),
    };
    return readReply(await send(transport, request, repeatable), operation.output);
  }

  const methods = createMethods(call);
  const publisher = createPublisher(events, methods, ({ tenant, ...event }, tx) => {
    if (tx !== undefined) throw invalidField("tx", "HTTP cannot join a transaction. Use createWebhooks.");
    return methods.publishEvent({ tenantId: tenant, ...event });
  });
  return { ...methods, ...publisher };
}

/** Gives each event a key if it has none, so that a retry adds no second event. Nothing for other operations. */
function withIdempotencyKeys(operation: Operation, input: Input): Input | undefined {
  const withKey = (event: Input | null) => ({ ...event, idempotencyKey: event?.idempotencyKey ?? randomUUID() });
  if (operation === publishEvent) return withKey(input);
  if (operation !== publishEvents || !Array.isArray(input.events)) return undefined;
  return { ...input, events: input.events.map(withKey) };
}

function requestHeaders(apiKey: string, traceparent: string | undefined): Record<string, string> {
  return {
    authorization: `Bearer ${apiKey}`,
    "content-type": "application/json",
    "user-agent": `Hookwell-client/${version}`,
    ...(traceparent && { traceparent }),
  };
}
