import { createHash } from "node:crypto";
import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { LRUCache } from "lru-cache";
import { classifyError, EgressError } from "./classify-failure.ts";
import type { ErrorCode } from "./failures.ts";
import { guard } from "./guard.ts";
import { startTls } from "./handshake.ts";
import { hostOf, portOf } from "./host.ts";
import { addressesOf, type Resolver } from "./resolver.ts";
import { type Opener, openFirst } from "./tcp.ts";
import { secureContextOf, type TlsIdentity } from "./tls.ts";

/** For the lookup, the TCP connection and the TLS handshake together. */
const connectTimeoutMs = 5000;

/** Everything that decides whether a connection may be opened, and as whom. */
export interface Route {
  /** Requests may share a connection or a TLS session only when their keys are equal. */
  key: string;
  url: URL;
  allowlist: string[];
  tls: TlsIdentity;
  tlsKey: string;
}

export function routeOf(url: URL, allowlist: string[], tls: TlsIdentity): Route {
  const tlsKey = createHash("sha256")
    .update(JSON.stringify([tls.ca, tls.cert, tls.key]))
    .digest("base64");
  return { key: JSON.stringify([url.origin, allowlist, tlsKey]), url, allowlist, tls, tlsKey };
}

export interface Dial {
  socket: Promise<Socket>;
  abort(): void;
}

/** The only way to a socket: resolve once, check every answer, connect to a checked address. */
export class Dialer {
  private readonly contexts = new LRUCache<string, SecureContext>({ max: 500 });
  private readonly sessions = new LRUCache<string, Buffer>({ max: 5000 });

  constructor(
    private readonly resolver: Resolver,
    private readonly open: Opener,
  ) {}

  dial(route: Route, onReached: (address: string) => void): Dial {
    const controller = new AbortController();
    const { signal } = controller;
    let timeoutCode: ErrorCode = "dns_failed";

    const connect = async () => {
      const addresses = await this.checkedAddresses(route);
      timeoutCode = "connect_timeout";
      const secureContext = route.url.protocol === "https:" ? this.contextOf(route) : undefined;
      const { socket, address } = await openFirst(this.open, addresses, portOf(route.url), signal);
      onReached(address);
      return secureContext ? this.secure(socket, route, secureContext, signal) : socket;
    };

    const timer = setTimeout(() => controller.abort(new EgressError(timeoutCode)), connectTimeoutMs);
    const socket = new Promise<Socket>((resolve, reject) => {
      // A lookup cannot be cancelled, so the abort does not wait for one.
      signal.addEventListener("abort", () => reject(signal.reason));
      connect().then((opened) => (signal.aborted ? opened.destroy() : resolve(opened)), reject);
    });
    return {
      socket: socket.finally(() => clearTimeout(timer)),
      abort: () => controller.abort(new EgressError("interrupted")),
    };
  }

  private async checkedAddresses({ url, allowlist }: Route): Promise<string[]> {
    const answers = await addressesOf(hostOf(url), this.resolver).catch((error) => {
      throw new EgressError(classifyError(error) === "dns_not_found" ? "dns_not_found" : "dns_failed");
    });
    const decision = guard(url, answers, allowlist);
    if ("error" in decision) throw new EgressError("address_refused");
    return decision.addresses;
  }

  private contextOf({ tls, tlsKey }: Route): SecureContext {
    try {
      const context = this.contexts.get(tlsKey) ?? secureContextOf(tls);
      this.contexts.set(tlsKey, context);
      return context;
    } catch {
      throw new EgressError("tls_client_certificate");
    }
  }

  private async secure(socket: Socket, { key, url }: Route, secureContext: SecureContext, signal: AbortSignal) {
    const onSession = (session: Buffer) => this.sessions.set(key, session);
    try {
      return await startTls(socket, hostOf(url), { secureContext, session: this.sessions.get(key), onSession }, signal);
    } catch (error) {
      this.sessions.delete(key);
      const code = classifyError(error);
      throw new EgressError(code.startsWith("tls_") ? code : "tls_handshake_failed");
    }
  }
}
