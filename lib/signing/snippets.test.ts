import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { snippets } from "./snippets.ts";

const manual = readFileSync(new URL("../../docs/receivers.md", import.meta.url), "utf8");

test.each([...snippets.v1, ...snippets.v1a].filter(({ install }) => install))(
  "the console's $language code for `$install` is the manual's",
  ({ code }) => expect(manual).toContain(`\n${code}\n\`\`\``),
);
