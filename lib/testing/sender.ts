import { once } from "node:events";
import { onTestFinished } from "vitest";
import { createSender } from "../egress/sender.ts";

/** A sender for which every name is 127.0.0.1. `post` takes the options of a target and of a request together. */
export function startSender(options = {}) {
  const sender = createSender({ resolver: async () => ["127.0.0.1"], ...options });
  onTestFinished(() => sender.close());
  const post = (url, { headers = [], freshConnection = false, ...rest } = {}) => {
    const target = sender.target({ url, allowlist: ["127.0.0.1"], timeoutMs: 50_000, ...rest });
    return sender.send(target, { headers, body: Buffer.from("{}"), freshConnection });
  };
  return { post, close: sender.close };
}

/** Runs any kind of server on loopback until the test ends, and answers its port. */
export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}
