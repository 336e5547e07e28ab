import { setTimeout as delay } from "node:timers/promises";
import { pauseEndpoint } from "../lib/endpoints/pause.ts";
import { expect, test } from "./support/test.ts";

const figure = (page, label) =>
  page
    .getByRole("list", { name: "Figures" })
    .getByRole("listitem")
    .filter({ has: page.getByRole("link", { name: label }) });

test("an empty install shows the guide, which gives way to live figures", async ({
  page,
  hookwell,
  signIn,
  checkScreen,
}) => {
  await signIn();
  await page.goto("/");
  await expect(page.getByRole("link", { name: "Add endpoint" })).toBeVisible();
  await checkScreen("home-guide");

  const receiver = await hookwell.addReceiver();
  await hookwell.sql.unsafe(await page.getByRole("figure", { name: "SQL" }).locator("pre").innerText());
  await expect(figure(page, "Delivered").locator("p").first()).toHaveText("1");
  expect(JSON.parse(receiver.requests[0].body).data).toEqual({ id: 42 });
  await expect(page.getByText("No endpoint needs attention.")).toBeVisible();
  await page.getByRole("link", { name: "30 days" }).click();
  await expect(page.getByText("Per 6 hours")).toBeVisible();
  await checkScreen("home-quiet");
});

/** Half a day of three tenants, made by the engine on a moved clock. */
async function makeHistory(hookwell) {
  let turn = 0;
  await hookwell.setClock(-12 * 3600);
  const slowly = () => delay(20 + (turn++ % 7) * 15).then(() => 200);
  const nowAndThen = () => (turn++ % 5 === 0 ? 503 : 204);
  await hookwell.addReceiver({ tenantId: "acme", name: "Order sync", respond: slowly });
  await hookwell.addReceiver({ tenantId: "acme", name: "Warehouse", respond: nowAndThen, retrySchedule: [] });
  const crm = await hookwell.addReceiver({ tenantId: "globex", name: "<script>CRM</script>" });
  const billing = await hookwell.addReceiver({ tenantId: "initech", name: "Billing" });

  for (let hoursAgo = 12; hoursAgo >= 0; hoursAgo--) {
    await hookwell.setClock(-hoursAgo * 3600);
    if (hoursAgo === 1) crm.respond = () => 500;
    if (hoursAgo === 0) await hookwell.call(pauseEndpoint, billing.ref);
    const events = Array.from({ length: 12 + ((hoursAgo * 5) % 9) }, () => ["acme", "globex", "initech"]).flat();
    await Promise.all(events.map((tenantId) => hookwell.publish({ tenantId })));
    await hookwell.settle();
  }
  return { billing };
}

test("Home shows what is wrong and why, and mends it", async ({ page, hookwell, signIn, checkScreen }) => {
  const { billing } = await makeHistory(hookwell);
  const [{ count }] = await hookwell.sql`select count(*)::int from webhooks.delivery where status = 'delivered'`;
  await signIn();
  await page.goto("/");

  await expect(figure(page, "Delivered").locator("p").first()).toHaveText(String(count));
  await expect(page.getByRole("link", { name: "Dead letters", exact: true })).toHaveAttribute(
    "href",
    "/deliveries?status=dead_letter",
  );
  const attention = page.getByRole("region", { name: "2 endpoints need attention" }).getByRole("listitem");
  await expect(attention).toContainText([/Unhealthy<script>CRM<\/script>.*answered 500/, /PausedBilling.*12 waiting/]);
  await expect(page.getByRole("region", { name: "Failures by cause" })).toContainText("HTTP 503");
  await expect(page.getByRole("table").locator("time").first()).toHaveAttribute("title", /GMT\+5:30$/);
  await expect(page.getByRole("application")).toHaveCount(3);
  await checkScreen("home");

  const sent = billing.requests.length;
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("dialog")).toContainText("12 deliveries are waiting");
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("region", { name: "1 endpoint needs attention" })).toBeVisible();
  await expect.poll(() => billing.requests.length).toBe(sent + 12);
});

test("a viewer of one tenant sees that tenant alone, and no controls", async ({ page, hookwell, signIn }) => {
  for (const tenantId of ["acme", "globex"]) {
    const { ref } = await hookwell.addReceiver({ tenantId, name: `Receiver of ${tenantId}` });
    await hookwell.call(pauseEndpoint, ref);
    await hookwell.publish({ tenantId });
  }
  await hookwell.settle();
  await signIn(await hookwell.addUser({ role: "view", tenantId: "acme" }));
  await page.goto("/");

  await expect(page.getByRole("region", { name: "1 endpoint needs attention" })).toContainText("Receiver of acme");
  await expect(page.getByRole("button", { name: /Resume|Tenant/ })).toHaveCount(0);
  const params = { input: JSON.stringify({ tenantId: "globex" }) };
  expect((await page.request.get("/api/console/stats", { params })).status()).toBe(404);
  expect((await page.goto("/?tenant=globex")).status()).toBe(404);
});
