import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { packageRoot } from "./package-root.ts";
import { readSettings } from "./settings.ts";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");

/** Commands read these by themselves, with no database at hand. */
const ofCommands = ["WEBHOOKS_DATA_DIR", "WEBHOOKS_API_URL", "WEBHOOKS_API_KEY"];
const names = [...read("lib/settings.ts").match(/(?<=^ {2})[A-Z_]+(?=:)/gm), ...ofCommands].sort();
const required = { DATABASE_URL: "postgres://", WEBHOOKS_SECRET_KEY: "A".repeat(43) };

const stated = {
  ".env.example": parseEnv(read(".env.example").replace(/^# (?=[A-Z_]+=)/gm, "")),
  "docs/configuration.md": Object.fromEntries(
    [...read("docs/configuration.md").matchAll(/^\| `([A-Z_]+)` +\| (?:`(.*?)`)?/gm)].map((row) => row.slice(1)),
  ),
};

test.each(Object.entries(stated))("%s has every setting, with its true default", (_, defaults) => {
  const listed = Object.keys(defaults).filter((name) => !name.startsWith("OTEL_"));
  expect(listed.sort()).toEqual(names);
  expect(readSettings({ ...defaults, ...required })).toEqual(readSettings(required));
});
