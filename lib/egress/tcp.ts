import { once } from "node:events";
import { connect, type Socket } from "node:net";

/** Starts a TCP connection to an IP address. It is never given a name. */
export type Connector = (address: string, port: number) => Socket;

/** Reaches one address, directly or through a proxy. Aborting the signal abandons it. */
export type Opener = (address: string, port: number, signal: AbortSignal) => Promise<Socket>;

export interface Link {
  socket: Socket;
  address: string;
}

/** The head start that each address gets on the next (RFC 8305). */
const staggerMs = 250;

export const systemConnector: Connector = (host, port) => connect({ host, port, noDelay: true });

export function directOpener(connector: Connector): Opener {
  return async (address, port, signal) => ready(connector(address, port), "connect", signal);
}

export async function ready(socket: Socket, event: "connect" | "secureConnect", signal: AbortSignal): Promise<Socket> {
  // Between its owners a socket has no other listener, and an error with none would end the process.
  socket.on("error", () => {});
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/**
 * The first address to accept wins. Node's own `autoSelectFamily` gives up on an address when it starts the next,
 * which fails a distant receiver; here each keeps trying. When all fail, the first address says why.
 */
export function openFirst(open: Opener, addresses: string[], port: number, signal: AbortSignal): Promise<Link> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const attempts: AbortController[] = [];
    const errors: unknown[] = [];
    let failures = 0;
    let isOver = false;
    let stagger: NodeJS.Timeout | undefined;

    function end(): void {
      isOver = true;
      clearTimeout(stagger);
      signal.removeEventListener("abort", abandon);
      for (const attempt of attempts) attempt.abort(signal.reason ?? null);
    }

    function abandon(): void {
      end();
      reject(signal.reason);
    }

    function startNext(): void {
      const index = attempts.length;
      const address = addresses[index];
      if (isOver || address === undefined) return;
      const attempt = new AbortController();
      attempts.push(attempt);
      clearTimeout(stagger);
      stagger = setTimeout(startNext, staggerMs);
      open(address, port, attempt.signal).then(
        (socket) => {
          if (isOver) return void socket.destroy();
          end();
          resolve({ socket, address });
        },
        (error) => {
          errors[index] = error;
          if (++failures < addresses.length) return startNext();
          end();
          reject(errors[0]);
        },
      );
    }

    signal.addEventListener("abort", abandon);
    startNext();
  });
}
