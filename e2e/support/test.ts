import { test as base, expect } from "@playwright/test";
import { withInstance } from "./instance.ts";
import { checkScreen } from "./screen-check.ts";
import { firstAdmin, withStack } from "./stack.ts";

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  stack: [({}, use) => withStack(use), { scope: "worker", timeout: 180_000 }],

  hookwell: [({ stack }, use) => withInstance(stack, use), { auto: true }],

  baseURL: ({ stack }, use) => use(stack.url),

  /** Its `goto` also waits for hydration, before which a click on a button would be lost. */
  async page({ page }, use) {
    const goto = page.goto.bind(page);
    page.goto = async (url) => {
      const response = await goto(url);
      await page.locator("[data-hydrated=true]").waitFor({ state: "attached" });
      return response;
    };
    await use(page);
  },

  /** `signIn(user)` skips the form. With no user it is the instance's first admin. */
  signIn: ({ page }, use) =>
    use(async ({ email, password } = firstAdmin) => {
      const { csrfToken } = await (await page.request.get("/api/auth/csrf")).json();
      const form = { csrfToken, email, password };
      const response = await page.request.post("/api/auth/callback/credentials", { form, maxRedirects: 0 });
      expect(response.headers()["set-cookie"]).toContain("hookwell.session=");
    }),

  async consoleErrors({ page }, use) {
    const errors = [];
    page.on(
      "console",
      (message) => message.type() === "error" && errors.push(`${message.text()} (${message.location().url})`),
    );
    page.on("pageerror", (error) => errors.push(error.message));
    await use(errors);
  },

  checkScreen: ({ page, consoleErrors }, use) => use((name) => checkScreen(page, name, consoleErrors)),
});
