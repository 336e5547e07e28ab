import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { requireBinaries } from "../cluster/binaries.ts";
import { connect } from "../db/database.ts";
import { migrate } from "../db/migrate.ts";
import { deleteSource } from "../sources/delete.ts";
import { getSource, listSources } from "../sources/read.ts";
import { createSource, updateSource } from "../sources/save.ts";
import { createTestDatabase } from "../testing/database.ts";
import { instanceAdmin } from "../testing/instance.ts";
import { createTables } from "../testing/tables.ts";
import { listWatchableTables } from "./watchable.ts";

const orders = "create table orders (id int primary key, account text, total int)";

test("what cannot be watched is refused by its field, and nothing is stored", async () => {
  const { watch, sql } = await createTables(
    `${orders}; create view recent as table orders; create table "注文" (id int)`,
  );
  for (const [path, fields] of [
    ["table", { table: "missing" }],
    ["table", { table: 'a.b.c.d "' }],
    ["table", { table: "recent" }],
    ["table", { table: "webhooks.event" }],
    ["table", { table: "webhooks_jobs._private_jobs" }],
    ["table", { table: "pg_authid" }],
    ["name", { table: "注文" }],
    ["name", { name: "inbound" }],
    ["columns", { columns: undefined }],
    ["columns", { columns: [] }],
    ["columns", { columns: ["id", "id"] }],
    ["columns", { columns: ["xmin"] }],
    ["tenant", { tenant: "system" }],
    ["tenant", { tenant: "acme", tenantColumn: "account" }],
    ["tenantColumn", { tenantColumn: "missing" }],
    ["ignoreColumns", { ignoreColumns: ["missing"] }],
    ["lockColumns", { lockColumns: ["account"] }],
    ["operations", { operations: [] }],
    ["conditions", { conditions: [{ event: "updated", column: "id" }] }],
    ["conditions", { conditions: [{ event: "moved", column: "account" }] }],
    ["conditions", { conditions: [{ event: "paid", column: "id", to: "paid" }] }],
    ["colums", { colums: ["id"] }],
  ]) {
    await expect(watch({ columns: ["id"], ...fields }), JSON.stringify(fields)).rejects.toMatchObject({
      errors: [{ path }],
    });
  }
  expect(await sql`select from webhooks.source`).toHaveLength(0);
});

test("only an instance admin manages sources, whose names are unique until removed", async () => {
  const { watch, call, sql } = await createTables(orders);
  const source = await watch({ table: ' public."orders"\n', columns: [" total\r\n"] });
  const ref = { sourceId: source.id };
  expect(source).toMatchObject({ table: "orders", tenant: "default", published: false, primaryKey: ["id"] });
  await expect(watch({ columns: ["id"] })).rejects.toMatchObject({ code: "already_exists" });
  for (const principal of [{ tenantId: "default" }, { role: "manage" }]) {
    for (const operation of [createSource, updateSource, getSource, listSources, deleteSource, listWatchableTables]) {
      await expect(call(operation, ref, { ...instanceAdmin, ...principal })).rejects.toMatchObject({ status: 403 });
    }
  }

  const changes = { published: true, readers: ["acme"], tenantColumn: "account", lockColumns: ["total"] };
  expect(await call(updateSource, { ...ref, ...changes })).toMatchObject({ ...changes, tenant: null });
  await expect(call(updateSource, { ...ref, columns: ["id"] })).rejects.toThrow("lockColumns");
  await call(deleteSource, ref);
  const again = await watch({ columns: ["id"] });
  expect(await call(listSources)).toEqual({ data: [again], nextCursor: null });
  const audited = await sql`select action from webhooks.audit_entry where target_id = ${source.id} order by id`;
  expect(audited.map(({ action }) => action)).toEqual(["source.create", "source.update", "source.delete"]);
});

test("saving gives up on a busy table, unless the trigger can stay as it is", async () => {
  const { watch, call, run } = await createTables(orders);
  const { id } = await watch({ columns: ["id"] });
  await run("begin; insert into orders values (1)");
  await expect(watch({ name: "second", columns: ["id"] })).rejects.toMatchObject({ code: "invalid_state" });
  expect(await call(updateSource, { sourceId: id, columns: ["total"] })).toMatchObject({ columns: ["total"] });
  await run("rollback");
});

test("a migration watches, changes and unwatches a table in SQL", async () => {
  const { capture, run, call, createRole } = await createTables(orders);
  const role = await createRole();
  await run(`select webhooks.allow_watching('${role}'); grant create on schema public to ${role}; set role ${role}`);
  await expect(run("select webhooks.watch_table('orders', '{id}')")).rejects.toThrow("select and trigger rights");

  expect(
    await capture(`create table "Carts" (id int primary key, account text, state text);
      select webhooks.watch_table('"Carts"', '{id}', tenant_column => 'account', published => true);
      insert into "Carts" values (1, 'acme', 'open');
      select webhooks.watch_table('"Carts"', '{state}', conditions => '[{"event": "paid", "column": "state", "to": "paid"}]');
      update "Carts" set state = 'paid'`),
  ).toMatchObject([
    { type: "carts.inserted", tenant: "acme", record: { id: 1 } },
    { type: "carts.updated", tenant: "acme", record: { state: "paid" } },
    { type: "carts.paid", tenant: "acme" },
  ]);
  expect((await call(listSources)).data).toMatchObject([{ name: "carts", published: true, columns: ["state"] }]);
  await expect(run(`select webhooks.watch_table('"Carts"', '{nope}')`)).rejects.toThrow("no column nope");
  const inexact = '[{"event": "x", "column": "id", "to": 9007199254740993}]';
  await expect(run(`select webhooks.watch_table('"Carts"', '{id}', conditions => '${inexact}')`)).rejects.toThrow(
    "as a string",
  );
  await expect(run("reset role; select webhooks.watch_table('orders', '{id}', 'carts')")).rejects.toThrow("exists");
  expect(await capture(`select webhooks.unwatch_table('carts'); delete from "Carts"`)).toEqual([]);
});

test("Hookwell needs no superuser and no ownership, only the select and trigger rights", async () => {
  const hookwell = await createTables("select");
  const [role, owner] = [await hookwell.createRole("login password 'test'"), await hookwell.createRole()];
  const database = await createTestDatabase({ migrated: false });
  const url = Object.assign(new URL(database.url), { username: role, password: "test" });
  const [admin, db] = [connect(database.url, { max: 1 }), connect(url.href)];
  onTestFinished(() => Promise.all([admin.sql.end(), db.sql.end()]).then(database.drop));
  const run = (statements) => admin.sql.unsafe(statements).simple();
  await run(`grant create on database ${url.pathname.slice(1)} to ${role}; grant create on schema public to ${owner};
    set role ${owner}; ${orders} partition by list (id)`);
  await migrate(url.href);
  const call = (operation, input) => operation.call({ ...hookwell.runtime, db }, instanceAdmin, input);
  const watch = () => call(createSource, { kind: "table", table: "orders", columns: ["total"] });

  await expect(watch()).rejects.toThrow(`grant select on public.orders to ${role}`);
  await run(`grant select on orders to ${role}`);
  await expect(watch()).rejects.toThrow(`grant trigger on public.orders to ${role}`);
  await run(`grant trigger on orders to ${role}`);
  const { id } = await watch();
  await run("create table rest partition of orders default; insert into orders values (1)");
  await call(updateSource, { sourceId: id, published: true });
  await call(deleteSource, { sourceId: id });
  await run("insert into orders values (2)");
  expect(await db.sql`select from webhooks.event where type = 'orders.inserted'`).toHaveLength(1);
});

test("capture goes on in a restored dump, where columns have other numbers", async () => {
  const { watch, env } = await createTables(`
    create table orders (gone int, id int primary key, note text, secret text); alter table orders drop gone`);
  await watch({ columns: ["note"] });
  const copy = await createTestDatabase({ migrated: false });
  onTestFinished(copy.drop);
  const program = (name) => join(realpathSync(join(requireBinaries(), "initdb")), "..", name);
  const input = `${execFileSync(program("pg_dump"), [env.DATABASE_URL])}
    insert into public.orders values (1, 'a', 'hidden'); select data from webhooks.event where source_id is not null;`;
  const output = execFileSync(program("psql"), ["-qAtXv", "ON_ERROR_STOP=1", copy.url], { input });
  expect(`${output}`).toContain('"primaryKey":{"id":1},"changedFields":[],"record":{"note":"a"}');
});

test("the picker lists the application's tables, and flags names that suggest a credential", async () => {
  const { call } = await createTables(`${orders}; create schema auth;
    create table auth."Users" (id int primary key, "passwordHash" text, api_key text, pin text, shipping text, passenger text)`);
  const first = await call(listWatchableTables, { limit: 1 });
  expect(first.data).toMatchObject([{ table: "auth.Users", suggestedName: "users", mayAddTrigger: true }]);
  const flagged = first.data[0].columns.filter((column) => column.looksLikeCredential);
  expect(flagged.map(({ name }) => name)).toEqual(["passwordHash", "api_key", "pin"]);
  expect((await call(listWatchableTables, { cursor: first.nextCursor })).data).toMatchObject([{ table: "orders" }]);
  expect((await call(listWatchableTables, { search: "USER" })).data).toHaveLength(1);
});

test("a field that is given as undefined counts as left out", async () => {
  const { call, watch, capture } = await createTables(orders);
  const unset = { ignoreColumns: undefined, operations: undefined, conditions: undefined };
  const { id: sourceId } = await watch({ columns: ["id"], tenantColumn: "account", ...unset });
  await call(updateSource, { sourceId, published: true, tenantColumn: undefined });
  expect(await capture("insert into orders values (1, 'acme', 5)")).toMatchObject([{ tenant: "acme" }]);
});
