import { once } from "node:events";
import { serve } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { createApi } from "../api/app.ts";

/** Serves the REST API on loopback until the test ends. Call the result with a line such as `GET /tenants`. */
export async function serveApi(runtime, routes?) {
  const server = serve({ fetch: createApi(runtime, routes).fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const base = `http://127.0.0.1:${server.address().port}/api/v1`;

  async function send(line, { key = runtime.settings.adminApiKey, headers, body } = {}) {
    const [method, path] = line.split(" ");
    const response = await fetch(base + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: body?.constructor === Object ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
  }
  return Object.assign(send, { base });
}
