import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** `handle({ url, headers, body }, response)` may return a status to answer with. */
export async function serveOnLoopback(handle) {
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => null);
    if (body === null) return;
    const status = await handle({ url: new URL(incoming.url, url), headers: incoming.headers, body }, response);
    if (typeof status === "number") response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, close: () => server.close().closeAllConnections() };
}
