import { execFile } from "node:child_process";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { requireBinaries } from "../cluster/binaries.ts";
import { migrate } from "../db/migrate.ts";
import { packageRoot } from "../package-root.ts";
import { createTestInstance } from "./instance.ts";

/** Holds a dump of each release, written by `npm run dump`. */
export const dumpsFolder = join(packageRoot, "lib/db/fixtures");

export const versions = readdirSync(dumpsFolder).map((name) => name.replace(/\.sql$/, ""));

/** What the dumps were made with. They protect nothing else. */
export const dumped = {
  masterKey: Buffer.alloc(32, "dump").toString("base64"),
  secret: `whsec_${Buffer.alloc(32, "endpoint").toString("base64")}`,
  header: "a custom header's value",
  token: "an-inbound-token",
  email: "admin@example.com",
  password: "the dumped user's password",
  data: '{"z":1,"10":2,"id":9007199254740993,"amount":1.10,"text":"a\\u0000b é😀"}',
};

/** Runs one of PostgreSQL's client programs, of the test cluster's version. */
async function run(program, args, input?) {
  const path = join(realpathSync(join(requireBinaries(), "initdb")), "..", program);
  const running = promisify(execFile)(path, args, { maxBuffer: 2 ** 28 });
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

export const pgDump = (url, ...flags) => run("pg_dump", ["--no-owner", ...flags, url]);
const psql = (url, input) => run("psql", ["-qAtX", "--set=ON_ERROR_STOP=1", url], input);

/** An instance on a new database that holds the dump as it is. */
export async function restore(dump) {
  const variables = { WEBHOOKS_SECRET_KEY: dumped.masterKey, WEBHOOKS_RETENTION_DAYS: "0" };
  const hookwell = await createTestInstance(variables, { migrated: false });
  await psql(hookwell.env.DATABASE_URL, dump);
  return hookwell;
}

export const readDump = (version) => readFileSync(join(dumpsFolder, `${version}.sql`), "utf8");

export async function restoreAndMigrate(version) {
  const hookwell = await restore(readDump(version));
  await migrate(hookwell.env.DATABASE_URL);
  return hookwell;
}

/** Every row of Hookwell's tables, by table. */
export async function readTables({ sql }) {
  const tables = await sql`select tablename as name from pg_tables where schemaname = 'webhooks' order by 1`;
  const rowsOf = (name) => sql`select to_jsonb(each)::text from webhooks.${sql(name)} as each order by 1`.values();
  return Object.fromEntries(await Promise.all(tables.map(async ({ name }) => [name, (await rowsOf(name)).flat()])));
}

export async function emptyTables(hookwell) {
  return Object.entries(await readTables(hookwell)).flatMap(([name, rows]) => (rows.length > 0 ? [] : [name]));
}
