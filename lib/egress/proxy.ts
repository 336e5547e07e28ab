import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { unescape as decode } from "node:querystring";
import { SetupError } from "../problem.ts";
import { EgressError } from "./classify-failure.ts";
import { startTls } from "./handshake.ts";
import { hostOf, isHttpUrl, portOf } from "./host.ts";
import { addressesOf, type Resolver } from "./resolver.ts";
import { type Opener, openFirst } from "./tcp.ts";

/**
 * Tunnels to the address that the guard checked, never to the name, which the proxy could resolve differently.
 * The proxy itself is the operator's choice, so the guard does not judge it.
 */
export function proxyOpener(proxyUrl: string, resolver: Resolver, direct: Opener): Opener {
  if (!isHttpUrl(proxyUrl)) {
    throw new SetupError("The egress proxy must be an http:// or https:// URL, such as http://proxy.internal:3128.");
  }
  const proxy = new URL(proxyUrl);
  const credentials = Buffer.from(`${decode(proxy.username)}:${decode(proxy.password)}`).toString("base64");
  const authorization = proxy.username ? { "proxy-authorization": `Basic ${credentials}` } : {};

  return async (address, port, signal) => {
    let socket: Socket | undefined;
    try {
      ({ socket } = await openFirst(direct, await addressesOf(hostOf(proxy), resolver), portOf(proxy), signal));
      if (proxy.protocol === "https:") socket = await startTls(socket, hostOf(proxy), {}, signal);

      const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
      const headers = { host: authority, connection: "keep-alive", ...authorization };
      const tunnel = request({ method: "CONNECT", path: authority, headers, createConnection: () => socket });
      tunnel.on("error", () => {}).end();
      const [{ statusCode = 0 }] = (await once(tunnel, "connect", { signal })) as [IncomingMessage];
      if (statusCode >= 200 && statusCode < 300) return socket;
    } catch {
      // Whatever went wrong, its own code would blame the receiver for it.
    }
    socket?.destroy();
    throw new EgressError("proxy_failed");
  };
}
