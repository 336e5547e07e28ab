import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const signatureHeaders = ["webhook-id", "webhook-timestamp", "webhook-signature"];

/** A loopback receiver that checks signatures with the official library, as a customer's would. */
export async function startVerifyingReceiver() {
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  /** Each request that passed, laid out for the terminal. */
  const verified: string[] = [];
  const server = createServer(async (request, response) => {
    const headers = signatureHeaders.map((name) => [name, String(request.headers[name])] as const);
    try {
      const body = await text(request);
      new Webhook(secret).verify(body, Object.fromEntries(headers));
      verified.push([...headers.map((header) => header.join(": ")), body].map((line) => `   ${line}`).join("\n"));
      response.writeHead(204).end();
    } catch {
      response.writeHead(401).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, secret, verified };
}
