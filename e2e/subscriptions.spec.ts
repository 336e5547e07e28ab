import { saveEventType } from "../lib/event-types/save.ts";
import { RawJson } from "../lib/json/raw.ts";
import { listSubscriptions } from "../lib/subscriptions/read.ts";
import { chooseAction, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

const order = (id) => ({ data: new RawJson(`{"id":${id},"total":1.10,"customer":{"email":"a@example.com"}}`) });

test("the builder previews the very body that is then sent", async ({ page, hookwell, signIn, checkScreen }) => {
  const receiver = await hookwell.addReceiver({ name: "Shop", eventTypes: undefined });
  await hookwell.call(saveEventType, {
    name: "order.created",
    description: "An order was placed.",
    example: { id: 1 },
  });
  await hookwell.call(saveEventType, { name: "order.placed", deprecation: "Use order.created." });
  await hookwell.publish(order("9007199254740992"));
  await hookwell.publish(order("9007199254740993"));
  await hookwell.settle();
  const preview = page.getByRole("region", { name: "Preview" });

  await page.goto("/subscriptions/new");
  await page.getByRole("checkbox", { name: "An order was placed." }).check();
  await page.getByText("Example and schema").click();
  await expect(preview).toContainText("2 of 2 recent events would be sent.");
  await page.getByRole("button", { name: "Add condition" }).click();
  await page.getByLabel("Field", { exact: true }).fill("id");
  await page.getByRole("button", { name: "Create subscription" }).click();
  await expect(page.getByLabel("Value", { exact: true })).toHaveAccessibleDescription("EQUALS takes one value.");
  await page.getByLabel("Value", { exact: true }).fill("9007199254740993");

  await page.getByRole("button", { name: "Add group" }).click();
  const group = page.getByRole("group", { name: "Group" });
  await group.getByLabel("Field").fill("total");
  await group.getByLabel("Operator").selectOption("BETWEEN");
  await group.getByLabel("Value 1").fill("1.1");
  await group.getByLabel("Value 2").fill("2");
  await page.getByLabel("Never these fields").fill("customer.email");
  await expect(preview).toContainText("1 of 2 recent events would be sent.");
  await expect(preview).not.toContainText("a@example.com");
  await expect(preview).toContainText('"id": 9007199254740993');
  await checkScreen("subscription-new");

  await page.getByRole("button", { name: "Create subscription" }).click();
  await expect(page.getByRole("row", { name: "order.created" })).toContainText("2 conditionsFull, without 1 field");
  await hookwell.publish(order("9007199254740992"));
  await hookwell.publish(order("9007199254740993"));
  await hookwell.settle();
  expect(receiver.requests.map(({ body }) => body)).toEqual([
    expect.stringContaining('"data":{"id":9007199254740993,"total":1.10,"customer":{}}'),
  ]);

  await page.getByRole("link", { name: "order.created" }).click();
  await expect(page.getByLabel("Value", { exact: true })).toHaveValue("9007199254740993");
  await page.getByLabel("Record-lock keys").fill("region = emea\nregion=apac");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: "order.created" })).toContainText("2 conditions");
  const { data } = await hookwell.call(listSubscriptions);
  expect(data).toMatchObject([{ lockKeys: { region: ["emea", "apac"] }, excludeFields: ["customer.email"] }]);

  await signIn(await hookwell.addUser({ role: "manage" }));
  await page.goto(`/subscriptions/${data[0].id}`);
  await expect(page.getByText("only an admin of the instance can change it")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(0);
});

test("a subscription is found by a type that it covers, turned off and deleted", async ({
  page,
  hookwell,
  checkScreen,
}) => {
  await hookwell.addReceiver({ name: "Shop", eventTypes: ["order.*"] });
  await hookwell.addReceiver({ name: "Ledger", tenantId: "acme", eventTypes: ["invoice.paid", "invoice.voided"] });
  await page.goto("/subscriptions");
  await checkScreen("subscriptions");
  await page.getByLabel("Event type").fill("order.created");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row")).toHaveCount(2);

  await chooseAction(page, "order.* to Shop", "Turn off");
  await confirm(page, "Turn off", { result: "The subscription is off." });
  await expect(page.getByRole("row", { name: "Shop" })).toContainText("Off");
  await chooseAction(page, "order.* to Shop", "Delete");
  await confirm(page, "Delete subscription", { result: "The subscription was deleted." });
  await expect(page.getByText("No subscription matches")).toBeVisible();
});
