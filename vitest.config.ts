import { configDefaults, defineConfig } from "vitest/config";
import { packageRoot } from "./lib/package-root.ts";

// Tests wait on conditions, so a timeout only matters when one fails or the machine is overloaded.
const timeout = 60_000;

// Tests bring their own database and keys, whatever the shell has.
for (const name of Object.keys(process.env)) {
  if (/^(DATABASE_URL|WEBHOOKS_|PG|PORT$|HOST$)/.test(name)) delete process.env[name];
}

/** Needs RabbitMQ, so `npm run test:brokers` runs it. */
export const brokerSuite = "worker/brokers/rabbitmq.test.ts";

export default defineConfig({
  resolve: { alias: { "@": packageRoot } },
  test: {
    include: ["{app,bench,bin,components,e2e,lib,scripts,worker}/**/*.test.{ts,tsx}"],
    exclude: [...configDefaults.exclude, brokerSuite],
    globalSetup: "lib/testing/global-setup.ts",
    env: { NEXT_TELEMETRY_DISABLED: "1" },
    // Many tests mostly wait, so this is more than a small machine has cores.
    maxWorkers: 3,
    testTimeout: timeout,
    hookTimeout: timeout,
    teardownTimeout: timeout,
    expect: { poll: { timeout: timeout / 2 } },
    coverage: {
      include: ["{lib,worker}/**/*.ts"],
      exclude: ["lib/testing/**"],
      reporter: ["text", "html"],
      skipFull: true,
      thresholds: { lines: 90 },
    },
  },
});
