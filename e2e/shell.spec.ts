import { pauseSending } from "../lib/instance/sending.ts";
import { confirm } from "./support/actions.ts";
import { expect, test } from "./support/test.ts";

test.beforeEach(({ signIn }) => signIn());

test("the chosen tenant stays in the URL from page to page", async ({ page, hookwell, checkScreen }) => {
  await hookwell.addTenant("acme", "Acme Tools");
  await page.goto("/?range=7d");
  await page.getByRole("button", { name: "Tenant: All tenants" }).click();
  await page.keyboard.type("tools");
  await expect(page.getByRole("option")).toHaveText(["Acme Tools acme"]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/?tenant=acme&range=7d");

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("button", { name: "Menu" }).click();
  await checkScreen("menu");
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page).toHaveURL(/\/settings\/[a-z-]+\?tenant=acme$/);
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("Ctrl-K finds records by keyboard alone", async ({ page, hookwell, checkScreen }) => {
  await hookwell.addReceiver({ tenantId: "acme", name: "Acme orders" });
  await page.goto("/");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("no such thing");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await checkScreen("search-empty");

  await page.getByRole("combobox").fill(" ACME");
  await expect(page.getByRole("option")).toHaveText([/Acme orders.*Endpoint · acme/, /Tenant/]);
  await checkScreen("search");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/?tenant=acme");
});

test("banners say when nothing can be sent", async ({ page, hookwell, checkScreen }) => {
  await page.goto("/settings/users");
  await hookwell.stopWorker();
  await hookwell.call(pauseSending);
  await expect(page.getByText("No worker is running.")).toBeVisible();
  await expect(page.getByText("All sending is paused.")).toBeVisible();
  await checkScreen("banners");

  await hookwell.startWorker();
  await page.getByRole("button", { name: "Resume" }).click();
  await confirm(page, "Resume all sending", { result: "Sending has resumed." });
  await expect(page.getByText(/No worker is running|All sending is paused/)).toHaveCount(0);
});

test("an address that leads nowhere says so", async ({ page, consoleErrors, checkScreen }) => {
  for (const path of ["/nowhere", "/?tenant=nobody", "/settings/users?cursor=nonsense"]) {
    expect((await page.goto(path)).status()).toBe(404);
    await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  }
  // The browser itself logs each page's status.
  expect(consoleErrors.splice(0).filter((text) => !text.includes("404"))).toEqual([]);
  await checkScreen("not-found");
});
