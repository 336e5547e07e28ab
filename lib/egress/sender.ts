import { Connections } from "./connections.ts";
import { Dialer, type Route, routeOf } from "./dialer.ts";
import { type Exchange, ExchangeHandler, unsentExchange } from "./exchange.ts";
import { isHttpUrl } from "./host.ts";
import { proxyOpener } from "./proxy.ts";
import { type Resolver, systemResolver } from "./resolver.ts";
import { ResponseText } from "./response-text.ts";
import { type Connector, directOpener, systemConnector } from "./tcp.ts";
import type { TlsIdentity } from "./tls.ts";
import { requestPath } from "./url.ts";

export type { Exchange };

interface SenderOptions {
  resolver?: Resolver;
  connector?: Connector;
  /** An HTTP proxy that allows CONNECT, with its user and password in the URL if it needs them. */
  proxyUrl?: string;
}

interface TargetOptions {
  url: string;
  allowlist: string[];
  tls?: TlsIdentity;
  /** For the whole request, connecting included. */
  timeoutMs: number;
  /** Values to mask if the receiver echoes them. */
  secrets?: string[];
}

/** An endpoint, prepared for many requests. It holds no socket, so it needs no closing. */
export interface Target {
  /** Null when the URL is not an HTTP one. */
  readonly destination: { route: Route; path: string } | null;
  readonly timeoutMs: number;
  readonly text: ResponseText;
}

interface OutgoingRequest {
  /** Names and values in turn. */
  headers: string[];
  body: Buffer;
  /** Opens a new connection even if one is idle, as the attempt after a `stale_connection` should. */
  freshConnection: boolean;
}

export interface Sender {
  /** Never throws: what is wrong with a target shows as the failure of each request to it. */
  target(options: TargetOptions): Target;
  /** Posts once, follows no redirect, and never rejects. */
  send(target: Target, request: OutgoingRequest): Promise<Exchange>;
  /** Requests that have no status yet resolve as `interrupted`. */
  close(): Promise<void>;
}

/** The resolver and the connector sit on either side of the guard, so replacing them does not turn it off. */
export function createSender({
  resolver = systemResolver,
  connector = systemConnector,
  proxyUrl,
}: SenderOptions = {}): Sender {
  const direct = directOpener(connector);
  const connections = new Connections(
    new Dialer(resolver, proxyUrl ? proxyOpener(proxyUrl, resolver, direct) : direct),
  );
  let isClosed = false;

  return {
    target: ({ url, allowlist, tls = {}, timeoutMs, secrets = [] }) => ({
      destination: destinationOf(url, allowlist, tls),
      timeoutMs,
      text: new ResponseText(secrets),
    }),

    send({ destination, timeoutMs, text }, { headers, body, freshConnection }) {
      if (isClosed) return Promise.resolve(unsentExchange("interrupted"));
      if (!destination) return Promise.resolve(unsentExchange("invalid_request"));
      const { route, path } = destination;
      return new Promise((resolve) => {
        const connection = (freshConnection ? undefined : connections.reuse(route)) ?? connections.open(route);
        const handler = new ExchangeHandler(connections, connection, text, timeoutMs, resolve);
        connection.client.dispatch({ method: "POST", path, headers, body, blocking: false }, handler);
      });
    },

    close() {
      isClosed = true;
      return connections.close();
    },
  };
}

function destinationOf(text: string, allowlist: string[], tls: TlsIdentity): Target["destination"] {
  if (!isHttpUrl(text)) return null;
  const url = new URL(text);
  return { route: routeOf(url, allowlist, tls), path: requestPath(url, text) };
}
