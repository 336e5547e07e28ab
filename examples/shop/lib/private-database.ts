// With no DATABASE_URL, the shop shares the private database that `hookwell start` runs in this folder.
import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

const urlFile = ".hookwell/postgres/url";

if (!process.env.DATABASE_URL) {
  if (!existsSync(urlFile)) throw new Error('Run "npx hookwell start" in this folder first, or set DATABASE_URL.');
  const keys: NodeJS.Dict<string> = parseEnv(readFileSync(".hookwell/keys.env", "utf8"));
  process.env.DATABASE_URL = readFileSync(urlFile, "utf8");
  process.env.WEBHOOKS_SECRET_KEY ||= keys.WEBHOOKS_SECRET_KEY;
}
