import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { isIPv6 } from "node:net";
import { errorCode } from "../lib/db/errors.ts";
import { SetupError } from "../lib/problem.ts";

// Longer than the idle timeout of the usual load balancers, which would otherwise reuse a connection as it closes.
const keepAliveTimeout = 95_000;
const shutdownGraceMs = 10_000;
const idleSweepMs = 50;

interface Address {
  host: string;
  port: number;
}

/** `portVariable` is the setting to name when the port cannot be had. */
export async function serve(listener: RequestListener, address: Address, portVariable: string) {
  const server = createServer({ keepAliveTimeout }, listener);
  await once(server.listen(address.port, address.host), "listening").catch((error) => {
    throw new SetupError(whyNotListening(errorCode(error), address, portVariable));
  });
  return {
    /** Lets the requests in progress finish. */
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), idleSweepMs);
      const deadline = setTimeout(() => server.closeAllConnections(), shutdownGraceMs);
      await once(server.close(), "close");
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function whyNotListening(code: string | undefined, { host, port }: Address, portVariable: string): string {
  if (code === "EADDRINUSE") return `Port ${port} is in use. Stop what is using it, or set ${portVariable} to another.`;
  if (code === "EACCES") return `This user may not listen on port ${port}. Set ${portVariable} to 1024 or above.`;
  return `Cannot listen on ${host} (${code}). Set HOST to an address of this machine, such as 127.0.0.1 or 0.0.0.0.`;
}

/** Where a process on this machine reaches a server that listens on `address`. */
export function localUrl({ host, port }: Address): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
