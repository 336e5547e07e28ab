import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium.ts";

// Specs bring their own database and keys, whatever the shell has.
for (const name of Object.keys(process.env)) {
  if (/^(DATABASE_URL|WEBHOOKS_|AUTH_|PG|PORT$|HOST$)/.test(name)) delete process.env[name];
}

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  // Playwright empties this folder as it starts, so runs at the same time each need their own.
  outputDir: `test-results/${process.env.NEXT_DIST_DIR?.replace(/^\./, "") ?? "console"}`,
  workers: 2,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  // Specs wait on conditions, so a timeout only matters when one fails or the machine is overloaded.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // Not the server's, and not a whole number of hours from it.
    timezoneId: "Asia/Kolkata",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions,
  },
});
