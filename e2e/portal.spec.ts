import { Webhook } from "standardwebhooks";
import { listEndpoints } from "../lib/endpoints/read.ts";
import { updateEndpoint } from "../lib/endpoints/update.ts";
import { saveEventType } from "../lib/event-types/save.ts";
import { createPortalLink, endPortalSessions } from "../lib/portal/links.ts";
import { createSubscription } from "../lib/subscriptions/create.ts";
import { chooseFromMenu, confirm } from "./support/actions.ts";
import { startApplication } from "./support/application.ts";
import { serveOnLoopback } from "./support/loopback.ts";
import { expect, test } from "./support/test.ts";

const tenantId = "acme";
const example = { id: 1042, total: 120, currency: "EUR" };

test.beforeEach(async ({ hookwell }) => {
  await hookwell.addTenant(tenantId, "Acme Ltd");
  const schema = { type: "object", required: ["id"], properties: { id: { type: "integer" } } };
  await hookwell.call(saveEventType, { name: "order.created", description: "An order was placed.", schema, example });
  await hookwell.call(saveEventType, { name: "order.shipped", description: "An order left the warehouse." });
});

const linkFor = async (hookwell, fields) => (await hookwell.call(createPortalLink, { tenantId, ...fields })).url;

/** Not the fixture's `goto`, which waits for a page of Hookwell's. */
const visit = (page, url) => page.mainFrame().goto(url);

test("a customer goes from a framed link to a verified delivery and a recovered failure", async ({
  page,
  context,
  hookwell,
  stack,
}) => {
  const requested = [];
  page.on("request", (request) => requested.push(`${request.url()} ${request.headers().referer}`));
  const link = await linkFor(hookwell);
  expect((await page.request.get(link)).status(), "a link preview").toBe(200);
  await visit(page, stack.application.pageFraming(link));
  const portal = page.frameLocator("iframe");

  // A customer can name only a public address. Nothing runs until an admin has pointed it at the test's receiver.
  await hookwell.stopWorker();
  await portal.getByRole("link", { name: "Add endpoint" }).click();
  await portal.getByLabel("URL").fill("https://127.0.0.1/hook");
  await portal.getByLabel("Name", { exact: true }).fill("Warehouse");
  await portal.getByRole("checkbox", { name: "order.created" }).check();
  await portal.getByRole("button", { name: "Create endpoint" }).click();
  await expect(portal.getByLabel("URL")).toHaveAttribute("aria-invalid", "true");
  await portal.getByLabel("URL").fill("https://93.184.215.14/hook");
  await portal.getByRole("button", { name: "Create endpoint" }).click();
  const secretShown = portal.getByRole("figure", { name: "Signing secret" }).locator("pre");
  let verifier = new Webhook(await secretShown.innerText());

  const verified = [];
  let isDown = false;
  const receiver = await serveOnLoopback(({ body, headers }) => {
    if (isDown) return 503;
    verified.push(verifier.verify(body, headers).data);
    return 204;
  });
  const [{ id: endpointId }] = (await hookwell.call(listEndpoints)).data;
  const loopback = { url: receiver.url, internalAllowlist: ["127.0.0.1"], retrySchedule: [] };
  await hookwell.call(updateEndpoint, { tenantId, endpointId, ...loopback });
  await hookwell.startWorker();

  await portal.getByRole("link", { name: "Go to the endpoint" }).click();
  await portal.getByRole("button", { name: "Send Test Event" }).click();
  await portal.getByLabel("Event type").selectOption("order.created");
  await confirm(portal, "Send Test Event", { review: "this type's example", result: "Delivered." });
  expect(verified).toEqual([example]);

  await portal.getByRole("link", { name: "Subscriptions" }).click();
  await portal.getByRole("table", { name: "Subscriptions" }).getByRole("link").click();
  await portal.getByRole("button", { name: "Add condition" }).click();
  await portal.getByLabel("Field", { exact: true }).fill("currency");
  await portal.getByLabel("Value", { exact: true }).fill("EUR");
  await portal.getByRole("button", { name: "Save" }).click();
  await expect(portal.getByRole("table", { name: "Subscriptions" })).toContainText("1 condition");

  await chooseFromMenu(portal, "Actions for Warehouse", "Rotate Signing Secret");
  await portal.getByRole("dialog").getByRole("button", { name: "Rotate Signing Secret" }).click();
  verifier = new Webhook(await secretShown.innerText());
  await portal.getByRole("button", { name: "Done" }).click();

  isDown = true;
  for (const [id, currency] of ["EUR", "USD", "EUR"].entries())
    await hookwell.publish({ tenantId, data: { id, currency } });
  await hookwell.settle();
  await portal.getByRole("link", { name: "Deliveries" }).click();
  await expect(portal.getByRole("row", { name: "Dead letter" })).toHaveCount(2);
  await page.frames()[1].evaluate(() => location.reload());
  await portal.getByRole("row", { name: "Dead letter" }).first().getByRole("link").click();
  await expect(portal.getByRole("dialog")).toContainText("The receiver answered 503.");

  isDown = false;
  await portal.getByRole("button", { name: "Replay" }).click();
  await confirm(portal, "Replay", { review: "1 delivery of order.created", result: "queued to be sent again" });
  await portal.getByRole("button", { name: "Close" }).click();
  await portal.getByRole("button", { name: "Recover failures" }).click();
  await confirm(portal, "Recover failures", { review: "1 delivery will be", result: "1 delivery was queued" });
  await expect(portal.getByRole("row", { name: "Delivered" })).toHaveCount(3);
  expect(verified.map(({ id }) => id)).toEqual([1042, 2, 0]);
  receiver.close();

  await portal.getByRole("link", { name: "Endpoints" }).click();
  await portal.getByRole("link", { name: "Warehouse" }).click();
  await chooseFromMenu(portal, "Actions for Warehouse", "Pause");
  await portal.getByRole("button", { name: "Pause" }).click();
  await portal.getByRole("button", { name: "Done" }).click();
  await portal.getByRole("button", { name: "Resume" }).click();
  await confirm(portal, "Resume", { review: "will get events again", result: "Warehouse is active." });

  expect(await context.cookies()).toEqual([]);
  expect(requested.filter((line) => line.startsWith(stack.url) && line.includes("hwp_"))).toEqual([]);
  expect(page.frames()[1].url()).not.toContain("hwp_");
  await hookwell.call(endPortalSessions, { tenantId });
  await portal.getByRole("link", { name: "Event types" }).click();
  await expect(portal.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
});

for (const storage of ["allowed", "denied"]) {
  test(`two tenants' portals on one page stay apart through reloads, with storage ${storage}`, async ({
    page,
    hookwell,
    stack,
  }) => {
    if (storage === "denied") {
      await page.addInitScript(() =>
        Object.defineProperty(window, "sessionStorage", {
          get() {
            throw new DOMException("Denied", "SecurityError");
          },
        }),
      );
    }
    await hookwell.addReceiver({ tenantId, name: "Warehouse" });
    await hookwell.addReceiver({ tenantId: "globex", name: "Billing" });
    const links = [await linkFor(hookwell), await linkFor(hookwell, { tenantId: "globex", role: "view" })];
    await visit(page, stack.application.pageFraming(...links));
    const [acme, globex] = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame());
    async function expectApart() {
      await expect(acme.getByRole("table").getByRole("link")).toHaveText(["Warehouse"]);
      await expect(globex.getByRole("table").getByRole("link")).toHaveText(["Billing"]);
    }
    await expectApart();
    await expect(globex.getByRole("link", { name: "Add endpoint" })).toBeHidden();
    for (const frame of page.frames().slice(1)) await frame.goto(frame.url());
    await expectApart();
  });
}

test("only the portal can be framed, and only by a listed origin", async ({ page, hookwell, stack }) => {
  const stranger = await startApplication();
  const link = await linkFor(hookwell);
  for (const url of [stranger.pageFraming(link), stack.application.pageFraming(`${stack.url}/sign-in`)]) {
    const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
    await visit(page, url);
    await refusal;
  }
  stranger.close();
});

test.describe("every screen is readable", () => {
  test.beforeEach(async ({ page, hookwell }) => {
    const down = (_, response) => void response.writeHead(503).end("Down for maintenance");
    const { ref } = await hookwell.addReceiver({ tenantId, name: "Warehouse", respond: down, retrySchedule: [] });
    await hookwell.addReceiver({ tenantId, name: "Accounting", eventTypes: ["order.created"] });
    await hookwell.call(createSubscription, { ...ref, eventTypes: ["order.shipped"], excludeFields: ["margin"] });
    await hookwell.publish({ tenantId, data: example });
    await hookwell.settle();
    await page.goto(await linkFor(hookwell));
  });

  async function follow(page, link, expected) {
    await page.getByRole("link", { name: link }).first().click();
    await expect(page.getByText(expected).first()).toBeVisible();
  }

  test("in the lists, with the application's name and colour", async ({ page, checkScreen }) => {
    await expect(page).toHaveTitle("Parcel Post");
    await expect(page.getByRole("link", { name: "Add endpoint" })).toHaveCSS("background-color", "rgb(245, 183, 0)");
    await expect(page.getByText("Accounting")).toBeVisible();
    await checkScreen("portal-endpoints");
    await follow(page, "Add endpoint", "Catalogue");
    await checkScreen("portal-new-endpoint");
    await follow(page, "Event types", "What an endpoint can subscribe to");
    await page.getByText("Example and schema").click();
    await checkScreen("portal-event-types");
    await follow(page, "Deliveries", "HTTP 503");
    await checkScreen("portal-deliveries");
    await page.getByRole("button", { name: "Recover failures" }).click();
    await expect(page.getByText("1 delivery will be sent again")).toBeVisible();
    await checkScreen("portal-recover");
  });

  test("of an endpoint", async ({ page, checkScreen }) => {
    await follow(page, "Warehouse", "Dead letter");
    await checkScreen("portal-endpoint");
    await follow(page, "order.created", "Down for maintenance");
    await checkScreen("portal-delivery");
    await page.keyboard.press("Escape");
    await follow(page, "Secrets", "HMAC-SHA256");
    await checkScreen("portal-secrets");
    await follow(page, "Settings", "Pace and order");
    await checkScreen("portal-settings");
    await follow(page, "See failures", "Dead letter");
    await expect(page.getByLabel("Status")).toHaveValue("retrying,dead_letter");
    await expect(page.locator("tbody tr")).toContainText(["HTTP 503"]);
  });

  test("of subscriptions, and once the session is gone", async ({ page, checkScreen }) => {
    await follow(page, "Warehouse", "Dead letter");
    await follow(page, "Subscriptions", "without 1 field");
    await expect(page.getByRole("table").getByRole("button")).toHaveAccessibleName("Actions for * to Warehouse");
    await checkScreen("portal-subscriptions");
    await page.getByRole("link", { name: "order.shipped" }).click();
    await expect(page.getByText("An administrator set what this sends")).toBeVisible();
    await expect(page.getByLabel("Never these fields")).toBeDisabled();
    await checkScreen("portal-fixed-subscription");
    await follow(page, "Subscriptions", "without 1 field");
    await follow(page, "Add subscription", "Catalogue");
    await checkScreen("portal-new-subscription");

    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await expect(page.getByText("This link no longer works")).toBeVisible();
    await checkScreen("portal-ended");
  });
});
