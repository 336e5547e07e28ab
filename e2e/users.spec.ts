import { firstAdmin } from "./support/stack.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

async function choose(page, email, action) {
  await page.getByRole("button", { name: `Actions for ${email}` }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a refused form keeps what was typed and marks the field", async ({ page, hookwell, checkScreen }) => {
  await hookwell.addUser({ role: "view", tenantId: "acme" });
  await page.goto("/settings/users");
  await page.getByRole("button", { name: "Add user" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Email").fill("support@example.com");
  await dialog.getByLabel("Password").fill("short");
  await dialog.getByRole("radio", { name: "Manage" }).check();
  await dialog.getByLabel("Tenant").fill("acme");
  await dialog.getByRole("button", { name: "Add user" }).click();

  await expect(dialog.getByLabel("Password")).toHaveAccessibleDescription("Must be at least 8 characters.");
  await expect(dialog.getByLabel("Password")).toBeFocused();
  await checkScreen("users-add");

  await dialog.getByLabel("Password").fill("long enough now");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: "support@example.com" })).toContainText("ManageacmePasswordNever");
  await expect(page.getByText("User added.")).toBeHidden();
  await checkScreen("users");
});

test("a user's access is changed, and the user removed", async ({ page, hookwell }) => {
  const { email } = await hookwell.addUser({ role: "view", tenantId: "acme" });
  const row = page.getByRole("row", { name: email, includeHidden: true });
  await page.goto("/settings/users");

  await choose(page, email, "Change access");
  await page.getByRole("radio", { name: "Admin" }).check();
  await page.getByRole("dialog").getByLabel("Tenant").clear();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("AdminWhole instance");
  await expect(page.getByRole("button", { name: `Actions for ${email}` })).toBeFocused();

  await choose(page, email, "Remove");
  await page.getByRole("button", { name: "Remove user" }).click();
  await expect(row).toHaveCount(0);
  await expect(page.getByRole("dialog")).toContainText(`${email} was removed.`);
});

test("the last admin cannot be removed", async ({ page, checkScreen }) => {
  await page.goto("/settings/users");
  await choose(page, firstAdmin.email, "Remove");
  await page.getByRole("button", { name: "Remove user" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("This is the last admin");
  await checkScreen("users-remove");
});
