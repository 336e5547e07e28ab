import { defineConfig } from "vitest/config";
import base, { brokerSuite } from "./vitest.config.ts";

// On an overloaded machine, RabbitMQ can take minutes to start.
const timeout = 240_000;

export default defineConfig({
  ...base,
  test: { ...base.test, include: [brokerSuite], exclude: [], testTimeout: timeout, hookTimeout: timeout },
});
