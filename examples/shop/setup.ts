// Prepares the database and Hookwell for the shop. It is safe to repeat.
import "./lib/private-database";
import { appendFileSync } from "node:fs";
import { db } from "./lib/db";
import { customer } from "./lib/shop";
import { webhooks } from "./lib/webhooks";

const admin = webhooks.as({ role: "admin", tenantId: null, actor: "shop:setup" });

// A larger application would keep migrations, made by drizzle-kit.
await db.execute(`
  set client_min_messages = warning;
  create table if not exists orders (
    id integer primary key generated always as identity (start with 1001),
    customer_id text not null,
    product text not null,
    total_cents integer not null,
    placed_at timestamptz not null default now()
  );
  create table if not exists alerts (
    webhook_id text primary key,
    customer_id text not null,
    message text not null,
    dismissed boolean not null default false
  )`);
await db.$client.end();

for (const { name, warnings } of await webhooks.registerEvents()) console.log("Registered", name, ...warnings);

/** Hookwell sends to an internal address only if an admin has listed it. */
function onThisShop(path: string) {
  const url = new URL(path, process.env.SHOP_URL);
  return { url: url.href, internalAllowlist: [url.hostname] };
}

const alertRoute = onThisShop("/api/alerts");
const { data: systemEndpoints } = await admin.listEndpoints({ tenantId: "system" });
if (!systemEndpoints.some(({ url }) => url === alertRoute.url)) {
  const { secret } = await admin.createEndpoint({
    tenantId: "system",
    ...alertRoute,
    eventTypes: ["webhooks.endpoint.unhealthy", "webhooks.endpoint.disabled", "webhooks.delivery.dead_letter"],
    returnSecret: true,
  });
  appendFileSync(".env.local", `\nALERT_SECRET=${secret}\n`, { mode: 0o600 });
  console.log("Subscribed to alerts, and saved their secret in .env.local");
}

const { data: tenants } = await admin.listTenants();
if (!tenants.some(({ id }) => id === customer.id)) {
  await admin.createTenant(customer);
  // It answers 404 and has no retries, so the first order raises an alert.
  await admin.createEndpoint({
    tenantId: customer.id,
    name: "Old warehouse",
    ...onThisShop("/old-warehouse"),
    eventTypes: ["order.*"],
    retrySchedule: [],
  });
  console.log(`Added ${customer.name}, with an endpoint that fails`);
}

await webhooks.close();
