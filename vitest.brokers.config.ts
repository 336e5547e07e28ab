import { defineConfig } from "vitest/config";
import base, { brokerSuite } from "./vitest.config.ts";

export default defineConfig({ ...base, test: { ...base.test, include: [brokerSuite], exclude: [] } });
