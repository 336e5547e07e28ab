import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A loopback server that keeps every request, and closes when the test ends. `respond(request, response)` returns a
 * status, or nothing if it answers through `response` itself or never. Replace `receiver.respond` to change its mind.
 */
export async function startReceiver(respond = () => 204) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => null);
    if (!bytes) return;
    const request = {
      path: incoming.url,
      headers: incoming.headers,
      body: bytes.toString(),
      id: incoming.headers["webhook-id"],
      arrivedAt: Date.now(),
      get data() {
        return JSON.parse(this.body).data;
      },
    };
    requests.push(request);
    const status = await receiver.respond(request, response);
    if (typeof status === "number") response.writeHead(status).end();
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const receiver = { url: `http://127.0.0.1:${server.address().port}`, requests, respond, server };
  return receiver;
}
