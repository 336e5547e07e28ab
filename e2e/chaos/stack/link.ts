import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The network between one process and the database: a loopback proxy that can go silent. */
export class Link {
  readonly #server = createServer({ noDelay: true }, (client) => this.#accept(client));
  readonly #sockets = new Set<Socket>();
  #holes = 0;

  /** `targetPort` answers nothing while the database is down. */
  private constructor(private readonly targetPort: () => number | undefined) {}

  static async open(targetPort: () => number | undefined): Promise<Link> {
    const link = new Link(targetPort);
    await once(link.#server.listen(0, "127.0.0.1"), "listening");
    return link;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /**
   * Swallows everything until the returned function is called. Connections from before then stay silent for good, and
   * neither end learns that the other has closed, as when a firewall forgets them or the server's address moves.
   */
  blackHole(): () => void {
    this.#holes++;
    for (const socket of this.#sockets) silence(socket);
    return () => void this.#holes--;
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), "close");
  }

  #accept(client: Socket): void {
    this.#track(client);
    const port = this.targetPort();
    if (this.#holes > 0) {
      silence(client);
    } else if (port === undefined) {
      client.resetAndDestroy();
    } else {
      const server = this.#track(connect({ host: "127.0.0.1", port, noDelay: true }));
      forward(client, server);
      forward(server, client);
    }
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }
}

const silenced = new WeakSet<Socket>();

function silence(socket: Socket): void {
  silenced.add(socket);
  socket.unpipe().resume();
}

function forward(from: Socket, to: Socket): void {
  from.pipe(to);
  from.on("close", () => silenced.has(from) || to.destroySoon());
}
