import { expect } from "@playwright/test";

export async function chooseAction(page, record, action) {
  await page.getByRole("button", { name: `Actions for ${record}` }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

/** Takes the open dialog from its review to its result, and closes it. */
export async function confirm(page, label, result) {
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: label }).click();
  await expect(dialog).toContainText(result);
  await dialog.getByRole("button", { name: "Done" }).click();
}
