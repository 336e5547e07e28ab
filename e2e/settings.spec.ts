import { chooseAction, confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

test("a tenant is added, renamed and deleted, and the audit log tells", async ({ page, checkScreen }) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/tenants");
  await page.getByRole("button", { name: "Add tenant" }).click();
  await dialog.getByLabel("Id").fill("default");
  await page.keyboard.press("Enter");
  await expect(dialog.getByLabel("Id")).toHaveAccessibleDescription(/belongs to a tenant/);
  await dialog.getByLabel("Id").fill("acme");
  await page.keyboard.press("Enter");

  await chooseAction(page, "acme", "Rename");
  await dialog.getByRole("textbox", { name: "Name" }).fill("Acme Ltd");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: "Acme Ltd" })).toBeVisible();
  await page.goto("/settings/tenants");
  await checkScreen("tenants");

  await chooseAction(page, "acme", "Delete");
  await expect(dialog.getByRole("button", { name: "Delete tenant" })).toBeDisabled();
  await dialog.getByLabel("Type acme to confirm").fill("acme");
  await confirm(page, "Delete tenant", { result: "acme was deleted." });

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("row", { name: "tenant.delete" })).toContainText("user:admin@example.com");
  await checkScreen("audit");
});

test("an API key is shown once, works, and is revoked", async ({ page, request, checkScreen }) => {
  await page.goto("/settings/api-keys");
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByLabel("Name").fill("Checkout");
  await page.getByLabel("Expires").selectOption("In 30 days");
  await page.getByRole("dialog").getByRole("button", { name: "Create key" }).click();
  const key = await page.getByRole("dialog").locator("pre").innerText();
  await page.mouse.click(5, 5);
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("dialog"), "a stray click or shortcut does not lose the key").toContainText(key);
  const status = async () =>
    (await request.get("/api/v1/tenants", { headers: { authorization: `Bearer ${key}` } })).status();
  expect(await status()).toBe(200);

  await page.goto("/settings/api-keys");
  expect(await page.content()).not.toContain(key);
  await checkScreen("api-keys");
  await chooseAction(page, "Checkout", "Revoke");
  await confirm(page, "Revoke key", { result: "Checkout was revoked." });
  await expect.poll(status).toBe(401);
});

test("one switch holds all sending", async ({ page, hookwell, checkScreen }) => {
  const receiver = await hookwell.addReceiver();
  await page.goto("/settings/sending");
  await page.getByRole("button", { name: "Pause all sending" }).click();
  await confirm(page, "Pause all sending", { result: "Sending is paused." });
  await hookwell.publish();
  await hookwell.settle();
  await expect(page.getByRole("definition").filter({ hasText: "1 delivery" })).toBeVisible();
  await checkScreen("sending");
  expect(receiver.requests).toHaveLength(0);

  await page.getByRole("button", { name: "Resume all sending" }).click();
  await confirm(page, "Resume all sending", { result: "Sending has resumed." });
  await expect.poll(() => receiver.requests.length).toBe(1);
});
