import { text } from "node:stream/consumers";
import { createEndpoint } from "../lib/endpoints/create.ts";
import { pauseEndpoint } from "../lib/endpoints/pause.ts";
import { publishEvents } from "../lib/events/publish.ts";
import { RawJson } from "../lib/json/raw.ts";
import { chooseFromMenu, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

const rows = (page) => page.locator("tbody tr");

function publishMany(hookwell, count) {
  const events = Array.from({ length: count }, (_, id) => ({ type: "order.created", data: { id } }));
  return hookwell.call(publishEvents, { tenantId: "default", events });
}

test("the panel shows the exact body and each attempt, and acts on one delivery", async ({
  page,
  hookwell,
  checkScreen,
}) => {
  const data = '{"z":1,"10":2,"2":3,"id":9007199254740993,"amount":1.10,"note":"<script>alert(1)</script>"}';
  const down = (_, response) => void response.writeHead(503).end("<script>alert(2)</script>");
  const receiver = await hookwell.addReceiver({ name: "Warehouse", respond: down, retrySchedule: [3600, 3600] });
  await hookwell.publish({ data: new RawJson(data) });
  await hookwell.settle();
  await page.goto("/deliveries");
  await page.getByRole("link", { name: "order.created" }).press("Enter");

  const panel = page.getByRole("dialog", { name: "order.created" });
  await expect(panel).toContainText(/Next attempt in \d+ (min|h)/);
  await expect(panel).toContainText("The receiver answered 503.");
  await expect(panel.getByRole("figure", { name: "Response body" })).toContainText("<script>alert(2)</script>");
  await panel.getByText("Headers and connection").click();
  await expect(panel.getByRole("figure", { name: "Request headers" })).toContainText("webhook-signature");
  const shown = await panel.getByRole("figure", { name: "Request body" }).locator("pre").innerText();
  expect(shown.replace(/\s/g, "")).toBe(receiver.requests[0].body);
  expect(receiver.requests[0].body).toContain(data);
  await page.reload();
  await expect(panel).toBeVisible();
  await checkScreen("delivery");

  await panel.getByRole("button", { name: "Send now" }).click();
  await confirm(page, "Send now", { review: "1 delivery of order.created to Warehouse", result: "was queued" });
  await expect.poll(() => receiver.requests.length).toBe(2);
  await hookwell.settle();
  await panel.getByRole("button", { name: "Cancel delivery" }).click();
  await confirm(page, "Cancel delivery", { review: "will be cancelled", result: "was cancelled" });
  await expect(panel.getByRole("listitem")).toContainText(["#2", "#1"]);

  receiver.respond = () => 204;
  await panel.getByRole("button", { name: "Replay" }).click();
  await confirm(page, "Replay", { review: "will be sent again", result: "was queued" });
  await expect(panel).toContainText("The receiver accepted it.");
  expect(receiver.requests[2].body).toBe(receiver.requests[0].body);

  await panel.getByRole("button", { name: "Delete" }).click();
  await confirm(page, "Delete", { review: "cannot be undone", result: "was deleted" });
  await expect(page.getByText("No deliveries yet")).toBeVisible();
  await expect(page).toHaveURL("/deliveries");
});

test("filters, pages and the export follow the URL, and new rows do not move the page", async ({
  page,
  hookwell,
  checkScreen,
}) => {
  await hookwell.addReceiver({ tenantId: "acme", name: "Order sync" });
  await hookwell.addReceiver({ tenantId: "acme", name: "Warehouse", respond: () => 503, retrySchedule: [3600] });
  await hookwell.addReceiver({ tenantId: "acme", name: "=cmd()", respond: () => 500, retrySchedule: [] });
  for (const type of ["order.created", "invoice.paid", "customer.updated"])
    await hookwell.publish({ tenantId: "acme", type });
  await hookwell.settle();
  const pull = await hookwell.call(createEndpoint, { tenantId: "acme", kind: "pull" });
  await page.goto("/deliveries");
  await expect(page.getByLabel("Endpoint").locator(`[value=${pull.id}]`)).toHaveText(`${pull.id} (acme)`);
  await checkScreen("deliveries");

  await page.getByRole("link", { name: "Retry queue" }).click();
  await expect(rows(page)).toContainText(Array(3).fill(/Retrying.*Warehouse/));
  await page.getByLabel("Status").selectOption("retrying,dead_letter");
  await expect(rows(page)).toHaveCount(6);
  await page.getByLabel("Event type").fill("not a type");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("This filter is not valid.");
  await page.getByLabel("Event type").fill(" invoice.paid ");
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveCount(2);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  const csv = await text(await download.createReadStream());
  expect(csv.trim().split("\n")).toHaveLength(3);
  expect(csv).toContain(`,"'=cmd()",`);

  const { ref } = await hookwell.addReceiver();
  await hookwell.call(pauseEndpoint, ref);
  await page.goto("/deliveries?status=pending,retrying");
  await publishMany(hookwell, 300);
  await hookwell.settle();
  await expect(page.getByRole("button", { name: /\d+\+? new/ })).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await page.getByRole("button", { name: /\d+\+? new/ }).click();
  await expect(rows(page)).toHaveCount(50);
  const newest = await rows(page).getByRole("checkbox").last().getAttribute("aria-label");
  await page.getByRole("link", { name: "Older" }).click();
  await expect(page.getByLabel(newest)).toHaveCount(0);
  await expect(rows(page)).toHaveCount(50);

  const whole = await (await page.request.get("/deliveries/export?status=pending,retrying")).text();
  expect(whole.match(/dlv_\w+/g)).toHaveLength(303);
  expect(new Set(whole.match(/dlv_\w+/g)).size).toBe(303);
});

test("a selection and a whole filter are reviewed, followed and stopped", async ({ page, hookwell, checkScreen }) => {
  const receiver = await hookwell.addReceiver({ name: "Billing" });
  await hookwell.call(pauseEndpoint, receiver.ref);
  await publishMany(hookwell, 60);
  await hookwell.settle();
  await page.goto("/deliveries");

  for (const index of [0, 1]) await rows(page).nth(index).getByRole("checkbox").check();
  await expect(page).toHaveURL(/selected=dlv_\w+,dlv_\w+$/);
  await chooseFromMenu(page, "Act on 2 selected", "Replay");
  await expect(page.getByRole("dialog")).toContainText("nothing would change");
  await expect(page.getByRole("dialog").getByRole("button", { name: "Replay" })).toBeDisabled();
  await page.keyboard.press("Escape");
  await chooseFromMenu(page, "Act on 2 selected", "Send now");
  await confirm(page, "Send now", { review: "2 deliveries will be sent", result: "2 deliveries were queued" });
  await expect.poll(() => receiver.requests.length).toBe(2);
  await hookwell.settle();

  await hookwell.stopWorker();
  await chooseFromMenu(page, "Act on all matching", "Delete");
  await expect(page.getByRole("dialog")).toContainText("60 deliveries will be deleted.");
  await checkScreen("deliveries-review");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("0 of 60");
  await page.getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await hookwell.startWorker();

  await chooseFromMenu(page, "Act on all matching", "Cancel delivery");
  await expect(page.getByRole("dialog")).toContainText("58 deliveries will be cancelled.");
  await hookwell.publish();
  await hookwell.settle();
  await confirm(page, "Cancel delivery", { review: "58 deliveries", result: "58 deliveries were cancelled." });
  await page.goto("/deliveries?status=cancelled,dead_letter");
  await chooseFromMenu(page, "Act on all matching", "Delete");
  await confirm(page, "Delete", { review: "58 deliveries will be deleted.", result: "58 deliveries were deleted." });
  const left = await hookwell.sql`select status from webhooks.delivery order by 1`;
  expect(left.map(({ status }) => status)).toEqual(["delivered", "delivered", "pending"]);
});
