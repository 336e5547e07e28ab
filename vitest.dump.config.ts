import { defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

// The script runs as a test, for the sake of the throw-away cluster and the clean-up.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["lib/testing/make-dump.ts"], testTimeout: 240_000 },
});
