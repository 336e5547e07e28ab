import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import type { MovedClock } from "./clock.ts";

export type Behaviour = "fast" | "slow" | "flaky" | "rate-limited" | "dead";

interface Answer {
  status: number;
  delayMs: number;
  error?: string;
}

const requestsPerSecond = 8;

const between = (least: number, most: number) => least + (most - least) * Math.random() ** 2;
const accepted = (): Answer => ({ status: 200, delayMs: between(8, 45) });

function createBehaviours(clock: MovedClock): Record<Behaviour, (headers: IncomingHttpHeaders) => Answer> {
  const hoursAgo = () => -clock.offsetSeconds / 3600;
  let window = { second: 0, requests: 0 };
  return {
    fast: accepted,
    slow: () => ({ status: 202, delayMs: between(180, 420) }),
    flaky(headers) {
      // The same few events are refused on every attempt, and so end as dead letters.
      if (/0[01]$/.test(String(headers["webhook-id"]))) {
        return { ...accepted(), status: 422, error: "Unknown warehouse for this order" };
      }
      const isBadSpell = hoursAgo() > 8 && hoursAgo() < 11;
      if (Math.random() > (isBadSpell ? 0.22 : 0.05)) return accepted();
      return { ...accepted(), status: 502, error: "The upstream service did not answer" };
    },
    "rate-limited"() {
      const second = Math.floor(clock.now() / 1000);
      window = { second, requests: window.second === second ? window.requests + 1 : 1 };
      return window.requests > requestsPerSecond ? { status: 429, delayMs: 2, error: "Too many requests" } : accepted();
    },
    dead: () => (hoursAgo() > 3 ? accepted() : { status: 503, delayMs: 2, error: "No healthy upstream" }),
  };
}

/** A loopback server that behaves as the first part of the request's path says. */
export async function startReceivers(clock: MovedClock) {
  const behaviours = new Map(Object.entries(createBehaviours(clock)));
  const server = createServer((request, response) => {
    const behave = behaviours.get(request.resume().url?.split("/")[1] ?? "");
    const { status, delayMs, error } = behave?.(request.headers) ?? { status: 404, delayMs: 0, error: "Not found" };
    response.writeHead(status, { "content-type": "application/json", ...(status === 429 && { "retry-after": "2" }) });
    setTimeout(() => response.end(JSON.stringify(error ? { error } : { received: true })), delayMs);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
