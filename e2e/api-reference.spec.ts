import { expect, test } from "./support/test.ts";

test("the API reference shows the routes, and asks nothing of another host", async ({
  page,
  baseURL,
  consoleErrors,
}) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/api-reference");
  await expect(page.getByText("Get this document").filter({ visible: true }).first()).toBeVisible();
  expect([...origins]).toEqual([baseURL]);
  expect(consoleErrors).toEqual([]);
});
