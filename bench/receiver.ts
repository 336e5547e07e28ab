import { createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { nowMs } from "./harness/clock.ts";
import { answerParent, givenOptions } from "./harness/ipc.ts";
import { measured, signingKeyOf } from "./traffic/workload.ts";

interface Endpoint {
  key: Buffer;
  isMeasured: boolean;
  /** NaN for an endpoint that never answers. */
  replyMs: number;
  arrivals: Map<string, number>;
}

const toleranceSeconds = 300;
const endpoints = new Map<string, Endpoint>();
const tally = { received: 0, duplicates: 0, badSignatures: 0 };

function endpointAt(path: string): Endpoint {
  let endpoint = endpoints.get(path);
  if (!endpoint) {
    const [, name, reply] = path.split("/");
    endpoint = { key: signingKeyOf(path), isMeasured: name === measured, replyMs: Number(reply), arrivals: new Map() };
    endpoints.set(path, endpoint);
  }
  return endpoint;
}

/** Standard Webhooks, written out here so that the senders are not checked by their own code. */
function isSigned({ headers }: IncomingMessage, key: Buffer, body: Buffer[]): boolean {
  const timestamp = Number(headers["webhook-timestamp"]);
  const hmac = createHmac("sha256", key).update(`${headers["webhook-id"]}.${timestamp}.`);
  for (const chunk of body) hmac.update(chunk);
  const expected = Buffer.from(`v1,${hmac.digest("base64")}`);
  const given = Buffer.from(String(headers["webhook-signature"]));
  const isFresh = Math.abs(Date.now() / 1000 - timestamp) < toleranceSeconds;
  return isFresh && given.length === expected.length && timingSafeEqual(given, expected);
}

function count({ arrivals }: Endpoint, id: string): void {
  if (arrivals.has(id)) tally.duplicates++;
  else {
    arrivals.set(id, nowMs());
    tally.received++;
  }
}

const receive: RequestListener = (request, response) => {
  const body: Buffer[] = [];
  request.on("data", (chunk) => body.push(chunk));
  request.on("end", () => {
    const endpoint = endpointAt(request.url ?? "");
    if (!isSigned(request, endpoint.key, body)) tally.badSignatures++;
    if (endpoint.isMeasured) count(endpoint, String(request.headers["webhook-id"]));
    if (endpoint.replyMs === 0) response.end("ok");
    else if (endpoint.replyMs > 0) setTimeout(() => response.end("ok"), endpoint.replyMs);
  });
};

const { tls } = givenOptions<{ tls?: { key: string; cert: string } }>();
const server = tls ? createTlsServer(tls, receive) : createServer(receive);
server.keepAliveTimeout = 60_000;
await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");

const methods = answerParent({
  origin: () => `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
  tally: () => tally,
  /** When each event arrived, by its id. */
  arrivals: () => new Map([...endpoints.values()].flatMap(({ arrivals }) => [...arrivals])),
});

export type ReceiverMethods = typeof methods;
