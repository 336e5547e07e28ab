import { cp } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packageRoot } from "../lib/package-root.ts";
import { emptyFolder } from "./command.ts";
import { install, installPacked, runIn, startInstalled } from "./packed.ts";

/** From git, npm installs every development dependency and builds the last commit, which is too slow for each run. */
const fromGit = process.env.INSTALL_FROM === "git";

test("the installed package has its types, serves the console and delivers", { timeout: 900_000 }, async () => {
  const folder = await emptyFolder();
  if (fromGit) await install(folder, `git+${pathToFileURL(packageRoot)}`, "@types/node@20");
  else await installPacked(folder, "@types/node@20");

  await cp(join(packageRoot, "e2e/consumer"), folder, { recursive: true });
  const tsc = (...flags) => runIn(folder, join(packageRoot, "node_modules/.bin/tsc"), ...flags);
  await tsc("--module", "preserve", "--moduleResolution", "bundler", "--noEmit");
  await tsc("--module", "nodenext");

  const { url, databaseUrl, secretKey, apiKey } = await startInstalled(folder);
  const page = await fetch(`${url}/sign-in`);
  const html = await page.text();
  expect([page.status, html]).toEqual([200, expect.stringContaining('type="password"')]);
  const script = await fetch(url + html.match(/\/_next\/static\/[^"]+\.js/)[0]);
  expect(script.status).toBe(200);

  const { stdout } = await runIn(folder, process.execPath, "shop.js", databaseUrl, secretKey, url, apiKey);
  expect(JSON.parse(stdout)).toEqual({ received: { id: 42 }, stored: '{"id":42}' });
});
