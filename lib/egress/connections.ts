import { Client } from "undici";
import { classifyError, EgressError } from "./classify-failure.ts";
import type { Dial, Dialer, Route } from "./dialer.ts";
import { disguiseContinue } from "./interim.ts";

/** Keeps sockets and memory flat however many origins there are. Past it, a connection closes after its request. */
const maxIdleConnections = 4096;

/** A connection that is never idle must still follow a change of DNS in the end. */
const maxAgeMs = 300_000;

const clientOptions: Client.Options = {
  // One deadline covers the whole request.
  headersTimeout: 0,
  bodyTimeout: 0,
  // Node's 16 KiB would make a failure of a 200 that comes with a site's cookies and content security policy.
  maxHeaderSize: 64 * 1024,
  // Under the 5 s after which Node and Apache close an idle connection, unless the receiver announces longer.
  keepAliveTimeout: 4000,
  keepAliveMaxTimeout: 30_000,
};

const discarded = new EgressError("interrupted");

/** One socket, and one request at a time. undici dials again if the socket closes before a request is written. */
export class Connection {
  readonly client: Client;
  readonly createdAt = performance.now();
  address: string | null = null;
  /** Whether the present socket has carried an earlier request. */
  isReused = false;
  /** Whether a request is out, and has no final status yet. */
  awaitsStatus = false;
  private dial: Dial | null = null;

  constructor(
    readonly route: Route,
    dialer: Dialer,
  ) {
    this.client = new Client(route.url.origin, {
      ...clientOptions,
      connect: (_options, callback) => {
        this.isReused = false;
        this.address = null;
        this.dial = dialer.dial(route, (address) => {
          this.address = address;
        });
        this.dial.socket.then(
          (socket) => {
            this.dial = null;
            callback(null, socket);
            // undici pulls with `read`, which shows each chunk to this listener first.
            socket.on("data", (chunk: Buffer) => {
              if (this.awaitsStatus) disguiseContinue(chunk);
            });
          },
          (error) => callback(new EgressError(classifyError(error)), null),
        );
      },
    });
  }

  destroy(): Promise<void> {
    this.dial?.abort();
    return this.client.destroy(discarded);
  }
}

/**
 * A stack of idle connections for each route. undici's `Pool` scans its clients on every request; a stack takes
 * constant time, and reusing the warmest lets the surplus time out.
 */
export class Connections {
  private readonly all = new Set<Connection>();
  private readonly idleByRoute = new Map<string, Connection[]>();
  private idleCount = 0;

  constructor(private readonly dialer: Dialer) {}

  reuse(route: Route): Connection | undefined {
    const connection = this.idleByRoute.get(route.key)?.pop();
    if (connection) this.idleCount--;
    return connection;
  }

  open(route: Route): Connection {
    const connection = new Connection(route, this.dialer);
    connection.client.on("disconnect", () => {
      if (this.removeIdle(connection)) this.discard(connection);
    });
    this.all.add(connection);
    return connection;
  }

  release(connection: Connection, now: number): void {
    if (this.idleCount >= maxIdleConnections || now - connection.createdAt > maxAgeMs) {
      this.discard(connection);
      return;
    }
    connection.isReused = true;
    this.idleCount++;
    const idle = this.idleByRoute.get(connection.route.key);
    if (idle) idle.push(connection);
    else this.idleByRoute.set(connection.route.key, [connection]);
  }

  /** A destroyed client can never send its request again, as undici otherwise may after some socket errors. */
  discard(connection: Connection): void {
    const { key } = connection.route;
    if (this.idleByRoute.get(key)?.length === 0) this.idleByRoute.delete(key);
    this.all.delete(connection);
    void connection.destroy();
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((connection) => connection.destroy()));
  }

  private removeIdle(connection: Connection): boolean {
    const idle = this.idleByRoute.get(connection.route.key) ?? [];
    const index = idle.indexOf(connection);
    if (index === -1) return false;
    idle.splice(index, 1);
    this.idleCount--;
    return true;
  }
}
