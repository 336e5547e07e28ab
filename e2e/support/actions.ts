import { expect } from "@playwright/test";

export async function chooseFromMenu(page, button, item) {
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Takes the dialog named `title` from its review step, through its result step, to closed. */
export async function confirm(page, title, { review, result }) {
  const dialog = page.getByRole("dialog", { name: title });
  await expect(dialog).toContainText(review);
  await dialog.getByRole("button", { name: title }).click();
  await expect(dialog).toContainText(result);
  await dialog.getByRole("button", { name: "Done" }).click();
}
