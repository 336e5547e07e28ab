import { chooseFromMenu, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

test("an event is published as typed, explained, replayed and erased", async ({ page, hookwell, checkScreen }) => {
  const data = '{"z":1,"10":2,\n  "id": 9007199254740993, "amount":1.10, "html":"<script>é</script>"}';
  await page.goto("/events/new");
  await page.getByLabel("Event type").fill("order.created");
  await page.getByLabel("Data").fill('{"id": 42,\n}');
  await page.getByRole("button", { name: "Publish event" }).click();
  await expect(page.getByLabel("Data")).toHaveAccessibleDescription(/Not valid JSON.*line 2, column 1/);
  await checkScreen("event-new");

  await page.getByLabel("Data").fill(`\uFEFF${data}\n`);
  await page.getByRole("button", { name: "Publish event" }).click();
  await expect(page.getByText("No subscription of default covers order.created.")).toBeVisible();
  await expect(page.getByRole("figure", { name: "Data" })).toContainText(
    /"z": 1,\s+"10": 2,\s+"id": 9007199254740993,\s+"amount": 1.10,\s+"html": "<script>/,
  );

  const receiver = await hookwell.addReceiver({ name: "Order sync" });
  await page.goto(page.url());
  await expect(page.getByText("It subscribed after the event was published.")).toBeVisible();
  await page.getByRole("button", { name: "Replay event" }).click();
  await confirm(page, "Replay event", { review: "has no delivery of it", result: "1 delivery was added." });
  await expect(page.getByRole("row", { name: "Order sync" })).toContainText("Delivered");
  expect(receiver.requests[0].body).toContain(`"data":${data}}`);
  await checkScreen("event");

  await chooseFromMenu(page, /Actions for dlv_/, "Replay");
  await confirm(page, "Replay", { review: "will be sent again", result: "was queued" });
  await expect.poll(() => receiver.requests.length).toBe(2);
  await page.getByRole("button", { name: "Erase data" }).click();
  await confirm(page, "Erase data", { review: "cannot be undone", result: "The data was erased." });
  await page.getByRole("link", { name: "Order sync" }).click();
  await expect(page.getByRole("dialog")).toContainText("There is no body");
  await expect(page.locator("body")).not.toContainText("9007199254740993");
});

test("the form takes data up to the limit", async ({ page, hookwell }) => {
  const atLimit = `"${'\\"'.repeat(512 * 1024 - 1)}"`;
  await page.goto("/events/new");
  await page.getByLabel("Event type").fill("file.uploaded");
  async function publish(data) {
    // Hidden, because laying out so much text takes the browser seconds.
    await page.getByLabel("Data").evaluate((box, value) => Object.assign(box, { value, style: "display: none" }), data);
    await page.getByRole("button", { name: "Publish event" }).click();
  }
  await publish(`[${atLimit}]`);
  await expect(page.getByText("Larger than the limit of 1 MiB.")).toBeVisible();
  await publish(atLimit);
  await expect.poll(() => hookwell.sql`select from webhooks.event where data = ${atLimit}`).toHaveLength(1);
});

test("times are the same instants, whatever the zones", async ({ page, hookwell, checkScreen }) => {
  await hookwell.addReceiver({ eventTypes: ["order.*"] });
  await hookwell.addReceiver({ eventTypes: ["order.shipped"], respond: () => 500, retrySchedule: [] });
  await hookwell.setClock((Date.parse("2025-03-30T00:45:00Z") - Date.now()) / 1000);
  await hookwell.publish({ type: "order.created" });
  await hookwell.settle();
  await hookwell.setClock(0);
  for (const type of ["order.shipped", "invoice.paid"]) await hookwell.publish({ type });
  await hookwell.settle();
  await page.goto("/events");
  await expect(page.locator("tbody tr")).toContainText(["No deliveries", "1 dead letter1 delivered", "1 delivered"]);
  await checkScreen("events");

  await page.getByRole("button", { name: "Any time" }).click();
  await page.getByLabel("From").fill("2025-03-30T06:15");
  await page.getByLabel("Before").fill("2025-03-30T06:20");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page).toHaveURL(/since=2025-03-30T00:45:00.000Z/);
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await expect(page.locator("tbody time")).toHaveAttribute("title", /^Mar 30, 2025.* 06:15:\d\d GMT\+5:30$/);
  expect(await (await page.request.get("/deliveries/export")).text()).toContain('"2025-03-30T00:45:');
});
