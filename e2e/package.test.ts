// Installing is slow, so these tests share one install: a copy of the example, with the packed checkout in it.
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { chromium } from "@playwright/test";
import postgres from "postgres";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import example from "../examples/shop/package.json" with { type: "json" };
import { freePort } from "../lib/cluster/free-port.ts";
import { createClient } from "../lib/index.ts";
import { packageRoot } from "../lib/package-root.ts";
import hookwell from "../package.json" with { type: "json" };
import { installIn, runIn, serveIn, startInstalled } from "./packed.ts";
import { launchOptions } from "./support/chromium.ts";
import { serveOnLoopback } from "./support/loopback.ts";

/** From git, npm installs every development dependency and builds the last commit, which is too slow for each run. */
const fromGit = process.env.INSTALL_FROM === "git";
const timeout = 900_000;

const leftByRunningIt = /^(node_modules|package-lock\.json|\.next|\.hookwell|\.env|\.env\.local)$/;
let shop;

beforeAll(async () => {
  shop = await mkdtemp(join(tmpdir(), "hookwell e2e "));
  const filter = (path) => !leftByRunningIt.test(basename(path));
  await cp(join(packageRoot, "examples/shop"), shop, { recursive: true, filter });
  await installIn(shop, { fromGit });
}, timeout);

afterAll(() => rm(shop, { recursive: true, maxRetries: 10 }));

test("the installed package has its types, serves the console and delivers", { timeout }, async () => {
  const folder = join(shop, "consumer");
  await cp(join(packageRoot, "e2e/consumer"), folder, { recursive: true });
  const tsc = (...flags) => runIn(folder, join(packageRoot, "node_modules/.bin/tsc"), ...flags);
  await tsc("--module", "preserve", "--moduleResolution", "bundler", "--noEmit");
  await tsc("--module", "nodenext");

  const { url, databaseUrl, secretKey, apiKey } = await startInstalled(folder, await freePort());
  const page = await fetch(`${url}/sign-in`);
  const html = await page.text();
  expect([page.status, html]).toEqual([200, expect.stringContaining('type="password"')]);
  const script = await fetch(url + html.match(/\/_next\/static\/[^"]+\.js/)[0]);
  expect(script.status).toBe(200);

  const { stdout } = await runIn(folder, process.execPath, "shop.js", databaseUrl, secretKey, url, apiKey);
  expect(JSON.parse(stdout)).toEqual({ received: { id: 42 }, stored: '{"id":42}' });
});

test("the example depends on the tarball that `npm pack` makes", () => {
  expect(example.dependencies.hookwell).toBe(`file:../../hookwell-${hookwell.version}.tgz`);
});

/** Follows the example's README, on free ports and with a production build. */
async function startShop() {
  const [hookwellPort, shopPort] = [await freePort(), await freePort()];
  const settings = await readFile(join(shop, ".env.example"), "utf8");
  const withPorts = settings.replace(/:[34]000\b/g, (port) => `:${port === ":3000" ? hookwellPort : shopPort}`);
  await writeFile(join(shop, ".env"), withPorts);
  const instance = await startInstalled(shop, hookwellPort);
  await runIn(shop, "npm", "run", "setup");
  // The second set-up must add nothing, and costs no time beside the build.
  await Promise.all([runIn(shop, "npm", "run", "setup"), runIn(shop, "npm", "run", "build")]);
  await serveIn(shop, ["npm", "start", "--", "--port", String(shopPort)], "Ready");
  return { ...instance, shopUrl: `http://127.0.0.1:${shopPort}` };
}

test("the example fires with its orders, shows a verified alert and embeds the portal", { timeout }, async () => {
  const { url, apiKey, databaseUrl, shopUrl } = await startShop();
  const client = createClient({ url, apiKey });
  const sql = postgres(databaseUrl);
  const browser = await chromium.launch(launchOptions);
  const received = [];
  const receiver = await serveOnLoopback(({ body, headers }) => {
    received.push(new Webhook(secret).verify(body, headers).data);
    return 204;
  });
  onTestFinished(() => Promise.all([browser.close(), sql.end(), receiver.close()]));
  const target = { url: receiver.url, internalAllowlist: ["127.0.0.1"], eventTypes: ["order.created"] };
  const { secret } = await client.createEndpoint({ tenantId: "acme", name: "Books", ...target, returnSecret: true });

  const page = await browser.newPage();
  const order = () => page.getByRole("form", { name: "Huila" }).getByRole("button").click();
  await page.goto(shopUrl);
  await order();
  await page.getByText("#1001").waitFor();
  await expect
    .poll(() => received)
    .toEqual([{ id: 1001, product: "Huila", totalCents: 2900, placedAt: expect.any(String) }]);

  // The second order breaks this rule only as it commits, after its event was fired.
  await sql`alter table orders add unique (product) deferrable initially deferred`;
  const [refusal] = await Promise.all([page.waitForResponse((reply) => reply.request().method() === "POST"), order()]);
  expect(refusal.status()).toBe(500);
  expect((await client.listEvents({ tenantId: "acme" })).data).toHaveLength(1);

  const forged = JSON.stringify({ type: "webhooks.endpoint.disabled", data: { tenantId: "acme" } });
  const now = new Date();
  const headers = {
    "webhook-id": "evt_forged",
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": new Webhook(secret).sign("evt_forged", now, forged),
  };
  const reply = await fetch(`${shopUrl}/api/alerts`, { method: "POST", headers, body: forged });
  expect([reply.status, await reply.text()], "a customer's secret signs no alert").toEqual([401, "invalid_signature"]);

  await expect.poll(() => sql`select from alerts`).toHaveLength(1);
  await page.goto(`${shopUrl}/settings`);
  const alert = page.getByRole("main").getByRole("alert");
  expect(await alert.innerText()).toBe("Your endpoint “Old warehouse” missed an order. It last answered 404.");
  const portal = page.frameLocator("iframe");
  await portal.getByRole("link", { name: "Old warehouse" }).click();
  await portal.getByRole("row", { name: "Dead letter" }).waitFor();

  // Rendering the page again gives the frame a new link.
  await page.getByRole("button", { name: "Dismiss" }).click();
  await alert.waitFor({ state: "detached" });
  await portal.getByRole("link", { name: "Books" }).waitFor();
});
