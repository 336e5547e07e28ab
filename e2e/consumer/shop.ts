// An application that knows Hookwell only as an installed package. It is compiled and run by package.test.ts.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createClient, createWebhooks } from "hookwell";
import { verifyWebhook } from "hookwell/verify";
import { z } from "zod";

const [databaseUrl, secretKey, url, apiKey] = process.argv.slice(2);
const events = { "order.created": z.object({ id: z.int() }) };
const webhooks = createWebhooks({ databaseUrl, secretKey, events });
const client = createClient({ url, apiKey, events });
const api = webhooks.as({ role: "admin", tenantId: null, actor: "shop" });

await webhooks.registerEvents();

const receiver = createServer().listen(0, "127.0.0.1");
await once(receiver, "listening");
const { secret = "" } = await api.createEndpoint({
  tenantId: "default",
  url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
  internalAllowlist: ["127.0.0.1"],
  eventTypes: ["order.*"],
  returnSecret: true,
});

const arrival = once(receiver, "request");
await webhooks.fire("order.created", { id: 42 });
const [request, response] = await arrival;
const { id, body } = verifyWebhook({ body: await text(request), headers: request.headers }, secret);
response.writeHead(204, { connection: "close" }).end();
receiver.close();

const event = await client.getEvent({ tenantId: "default", eventId: id });
console.log(JSON.stringify({ received: JSON.parse(body).data, stored: event.data.text }));
await webhooks.close();

/** If a type had decayed to `any`, its line would compile. */
export async function mistakes() {
  // @ts-expect-error: not in the event map
  await webhooks.fire("order.craeted", { id: 1 });
  // @ts-expect-error: not the type's data
  await client.fire("order.created", { id: "1" });
  // @ts-expect-error: a required field is missing
  await api.getEndpoint({ tenantId: "default" });
  // @ts-expect-error: not a field of the reply
  (await client.listEndpoints()).data[0].secretKey;
  // @ts-expect-error: a process returns what its function does
  (await webhooks.process("count", async () => 1)).length;
  // @ts-expect-error: the body must be raw
  verifyWebhook({ body: {}, headers: {} }, secret);
}
