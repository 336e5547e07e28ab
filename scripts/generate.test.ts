// Files that are made from the source and committed. `npm run generate` writes them; these tests fail when one is stale.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { allRoutes } from "../lib/api/routes/all.ts";
import { answersNothing } from "../lib/library/methods.ts";
import { packageRoot } from "../lib/package-root.ts";

const filesIn = (folder, pattern) =>
  readdirSync(join(packageRoot, folder))
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => ({ name, text: readFileSync(join(packageRoot, folder, name), "utf8") }));

test("lib/library/operations.ts exports the operation of every route", async () => {
  const missing = new Set(allRoutes.map(({ operation }) => operation));
  const imports = filesIn("lib/api/routes", /(?<!\.test)\.ts$/).flatMap(
    ({ text }) => text.match(/(?<=from ")\.\.\/\.\.\/[^"]+/g) ?? [],
  );
  const lines = ["// Every operation that has a REST route, by its method's name. Written by `npm run generate`.\n"];
  const withoutReply = [];
  for (const path of imports.map((path) => join(packageRoot, "lib/api/routes", path))) {
    const module = await import(path);
    const names = Object.keys(module).filter((name) => missing.delete(module[name]));
    withoutReply.push(...names.filter((name) => answersNothing(module[name])).map((name) => `"${name}"`));
    if (names.length > 0) lines.push(`export { ${names} } from "${relative(join(packageRoot, "lib/library"), path)}";`);
  }
  lines.push(`\n/** Their routes answer 204. */\nexport type WithoutReply = ${withoutReply.sort().join(" | ")};`);
  expect([...missing].map(({ name }) => name)).toEqual([]);

  const file = "lib/library/operations.ts";
  const formatted = execFileSync("node_modules/.bin/biome", ["check", "--write", `--stdin-file-path=${file}`], {
    cwd: packageRoot,
    input: lines.join("\n"),
    encoding: "utf8",
  });
  await expect(formatted).toMatchFileSnapshot(join(packageRoot, file));
});

test("docs/schema.sql holds every migration", async () => {
  const heading =
    "-- All that Hookwell creates in schema `webhooks`, for review. Written by `npm run generate`.\n" +
    "-- Install it with `hookwell migrate`, which also creates Graphile Worker's schema, `webhooks_jobs`.\n";
  const migrations = filesIn("drizzle", /\.sql$/).map(
    ({ name, text }) => `-- drizzle/${name}\n\n${text.replaceAll("--> statement-breakpoint", "").trim()}\n`,
  );
  await expect([heading, ...migrations].join("\n")).toMatchFileSnapshot(join(packageRoot, "docs/schema.sql"));
});
