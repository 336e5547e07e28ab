import { expect, test } from "vitest";
import { deleteSource } from "../sources/delete.ts";
import { getSource } from "../sources/read.ts";
import { updateSource } from "../sources/save.ts";
import { createTables } from "../testing/tables.ts";
import { listBrokenSources, repairSource } from "./repair.ts";

const orders = "create table orders (id int primary key, account text, note text, secret text)";

async function watchOrders(fields = {}, ddl = orders) {
  const hookwell = await createTables(ddl);
  const ref = { sourceId: (await hookwell.watch({ columns: ["id", "note"], ...fields })).id };
  return { ...hookwell, ref, state: async () => (await hookwell.call(getSource, ref)).state };
}

test("every write is captured while columns are added, renamed, retyped and dropped", async () => {
  const { capture, call, ref, state, warnings } = await watchOrders(
    { table: "Order Items", columns: ["id", "it's $$ %s", "Doc"] },
    `create table "Order Items" (id int primary key, "it's $$ %s" text, "Doc" json);
     insert into "Order Items" values (0, 'a', '{}')`,
  );
  const recordAfter = async (change) => {
    const events = await capture(`${change ? `alter table "Order Items" ${change};` : ""}
      update "Order Items" set id = id + 1`);
    expect(events).toMatchObject([{ type: "order_items.updated", table: "Order Items", changedFields: ["id"] }]);
    return events[0].record;
  };
  const odd = { "it's $$ %s": "a" };

  expect(await recordAfter()).toEqual({ id: 1, ...odd, Doc: {} });
  expect(await recordAfter("add later text default 'x'")).toEqual({ id: 2, ...odd, Doc: {} });
  expect(await recordAfter("alter id type bigint")).toEqual({ id: 3, ...odd, Doc: {} });
  expect(await recordAfter('rename "Doc" to body')).toEqual({ id: 4, ...odd, Doc: {} });
  expect(await recordAfter(`drop "it's $$ %s"`)).toEqual({ id: 5, Doc: {} });
  expect(await state()).toEqual({ status: "ok", message: expect.stringContaining("Doc is now called body") });

  await call(repairSource, ref);
  expect(await recordAfter()).toEqual({ id: 6, Doc: {} });
  await call(updateSource, { ...ref, columns: ["body", "later"] });
  expect(await recordAfter()).toEqual({ body: {}, later: "x" });
  expect(await state()).toEqual({ status: "ok", message: null });
  expect(warnings).toEqual([]);
});

test("a column that takes a chosen name is not sent, also after other settings are saved", async () => {
  const { capture, call, ref, run } = await watchOrders();
  await run("insert into orders values (1); alter table orders drop note; alter table orders rename secret to note");
  expect((await capture("insert into orders values (2, 'a', 'hidden')"))[0].record).toEqual({ id: 2 });
  await call(updateSource, { ...ref, published: true });
  await call(repairSource, ref);
  expect((await capture("insert into orders values (3, 'a', 'hidden')"))[0].record).toEqual({ id: 3 });
});

test("a writer whose snapshot is older than a swap of names still sends the chosen column", async () => {
  const { capture, run, sql } = await watchOrders();
  await run("insert into orders values (1)");
  await run("begin isolation level repeatable read; select 1");
  await sql.unsafe("alter table orders rename note to old; alter table orders rename secret to note").simple();
  const [event] = await capture("insert into orders values (2, 'a', 'chosen', 'hidden'); commit");
  expect(event.record).toEqual({ id: 2, note: "chosen" });
});

test("a renamed table is followed, and its namesake is not", async () => {
  const { capture, call, ref, state } = await watchOrders();
  const statements = `alter table orders rename to old_orders; insert into old_orders values (1);
    create table orders (id int); insert into old_orders values (2); insert into orders values (3)`;
  expect(await capture(statements)).toMatchObject([{ record: { id: 1 } }, { record: { id: 2 } }]);
  expect(await state()).toEqual({ status: "ok", message: expect.stringContaining("altered") });
  expect(await call(repairSource, ref)).toMatchObject({ table: "old_orders", state: { message: null } });
});

test("a table that is dropped and made again is broken until repaired", async () => {
  const { capture, call, ref, run, state, sql } = await watchOrders();
  await run("drop table orders");
  await expect(call(repairSource, ref)).rejects.toThrow("Table orders is gone");
  await run("create table orders (secret text, note text, id int primary key)");
  expect(await state()).toEqual({ status: "broken", message: expect.stringContaining("Repair") });
  expect(await listBrokenSources(sql)).toMatchObject([{ id: ref.sourceId, name: "orders" }]);

  await call(repairSource, ref);
  expect((await capture("insert into orders values ('hidden', 'a', 1)"))[0].record).toEqual({ id: 1, note: "a" });
  expect(await listBrokenSources(sql)).toEqual([]);

  await run("alter table orders disable trigger user");
  expect(await state()).toMatchObject({ status: "broken" });
  expect(await call(repairSource, ref)).toMatchObject({ state: { status: "ok" } });
});

test("without its tenant column, writes succeed and reach nobody", async () => {
  const { capture, call, ref, state } = await watchOrders({ tenantColumn: "account" });
  expect(await capture("alter table orders drop account; insert into orders values (1)")).toEqual([]);
  expect(await state()).toEqual({ status: "broken", message: expect.stringContaining("account is gone") });
  await call(updateSource, { ...ref, tenant: "acme" });
  expect(await capture("insert into orders values (2)")).toMatchObject([{ tenant: "acme" }]);
});

test("an inactive source captures nothing, and a removed one leaves nothing behind", async () => {
  const { capture, call, ref, sql } = await watchOrders({ operations: ["insert"] });
  expect(await call(updateSource, { ...ref, active: false })).toMatchObject({ state: { status: "inactive" } });
  expect(await capture("insert into orders values (1)")).toEqual([]);
  await call(updateSource, { ...ref, active: true, operations: ["delete"] });
  expect(await capture("insert into orders values (2); delete from orders")).toHaveLength(2);

  await call(deleteSource, ref);
  expect(await sql`select from pg_trigger where tgrelid = 'orders'::regclass`).toHaveLength(0);
  expect(await sql`select from pg_proc where proname ~ '^capture_[0-9a-f]{32}'`).toHaveLength(0);
  await expect(call(getSource, ref)).rejects.toMatchObject({ code: "not_found" });
});

test("the table's shape is checked once per plan, and a repair ends the slow way of reading rows", async () => {
  const { call, ref, run } = await watchOrders();
  const callsDuringWrites = async () => {
    const counts = "select jsonb_object_agg(funcname, calls) as calls from pg_stat_xact_user_functions";
    const results = await run(`set track_functions = pl; ${counts};
      insert into orders select generate_series(1, 50); update orders set note = 'a'; delete from orders; ${counts}`);
    const [before, after] = results.flat().map(({ calls }) => calls);
    const made = (name) => (after[name] ?? 0) - (before?.[name] ?? 0);
    return { checks: made("assert_columns"), slowReads: made("read_row_change") };
  };
  expect(await callsDuringWrites()).toEqual({ checks: 3, slowReads: 0 });
  await run("alter table orders rename note to remark; alter table orders add note text");
  expect(await callsDuringWrites()).toMatchObject({ slowReads: 150 });
  await call(repairSource, ref);
  expect(await callsDuringWrites()).toEqual({ checks: 3, slowReads: 0 });
});
