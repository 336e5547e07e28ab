import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Arrival, Endpoint } from "./checker/evidence.ts";
import { Random } from "./random.ts";
import type { Stack } from "./stack/stack.ts";

interface Kind extends Pick<Endpoint, "ordering" | "rateLimit"> {
  /** Of every hundred events. Serial and paced receivers get few, or they would set the length of the run. */
  share: number;
  endpoints?: number;
  delayMs?: number;
  /** The part of first and second attempts that fail, and of events that are always refused. */
  failing?: number;
  refusing?: number;
}

/** Each kind of receiver is a tenant. */
export const kinds = {
  healthy: { share: 55 },
  fanned: { share: 5, endpoints: 3 },
  slow: { share: 6, delayMs: 400 },
  flaky: { share: 10, failing: 0.2, refusing: 0.005 },
  ordered: { share: 1, ordering: "endpoint", failing: 0.005 },
  keyed: { share: 17, ordering: "key", failing: 0.02 },
  limited: { share: 2, rateLimit: { limit: 40, periodSeconds: 1 } },
  expiring: { share: 4 },
} satisfies Record<string, Kind>;

export const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

/** Starts a server for each endpoint. They only write down what comes; the checker judges it afterwards. */
export async function startReceivers(stack: Stack, seed: number) {
  const arrivals: Arrival[] = [];
  const endpoints: Endpoint[] = [];

  async function addEndpoint(tenant: string, kind: Kind): Promise<void> {
    const { ordering, rateLimit, delayMs } = kind;
    const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const header = (name: string) => String(request.headers[`webhook-${name}`]);
      const attempt = Number(header("attempt"));
      const status = answer(kind, seed, body, attempt);
      const signed = { eventId: header("id"), timestamp: header("timestamp"), signature: header("signature"), body };
      arrivals.push({ endpointId: id, at: Date.now(), attempt, status, ...signed });
      if (delayMs) await sleep(delayMs);
      response.writeHead(status).end();
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");

    const secret = newSecret();
    const { id } = await stack.api("POST", `/tenants/${tenant}/endpoints`, {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
      internalAllowlist: ["127.0.0.1"],
      eventTypes: ["*"],
      retrySchedule: [0, 1, 1, 1, 1],
      timeoutSeconds: 60,
      maxConcurrency: delayMs ? 128 : 32,
      secret,
      ordering,
      rateLimit,
    });
    endpoints.push({ id, tenant, secrets: [secret], ordering, rateLimit });
  }

  for (const [tenant, kind] of Object.entries<Kind>(kinds)) {
    await stack.api("POST", "/tenants", { id: tenant });
    for (let count = 0; count < (kind.endpoints ?? 1); count++) await addEndpoint(tenant, kind);
  }
  return { arrivals, endpoints };
}

function answer({ failing = 0, refusing = 0 }: Kind, seed: number, body: string, attempt: number): number {
  if (failing === 0) return 204;
  const serial = /"serial" ?: ?(\d+)/.exec(body)?.[1] ?? "";
  if (new Random(seed, "refuse", serial).fraction() < refusing) return 400;
  return attempt <= 2 && new Random(seed, "fail", serial, attempt).fraction() < failing ? 500 : 204;
}
