import { expect, test } from "vitest";
import { updateSource } from "../sources/save.ts";
import { countRows, routeAll } from "../testing/history.ts";
import { createTables } from "../testing/tables.ts";
import { addReceiver, untilIdle, untilStatuses } from "../testing/traffic.ts";

const orders =
  "create table orders (id bigint primary key, account text, status text, total numeric, note text, seen int)";
const columns = ["id", "status", "total", "note", "seen"];

test("inserts, updates and deletes reach a receiver in order with exact digits, and a rollback does not", async () => {
  const hookwell = await createTables(orders);
  await hookwell.watch({ columns: ["id", "total"], published: true });
  const receiver = await addReceiver(hookwell, { eventTypes: ["orders.*"], ordering: "key" });
  await hookwell.run("begin; insert into orders values (1); rollback");
  await hookwell.run(`
    insert into orders (id, total) values (9007199254740993, 1.10); update orders set total = 2.50; delete from orders`);
  await hookwell.startWorker();
  await untilStatuses(hookwell, { delivered: 3 });

  const head = '{"table":"orders","primaryKey":{"id":9007199254740993},"changedFields":';
  const [before, after] = ['{"id":9007199254740993,"total":1.10}', '{"id":9007199254740993,"total":2.50}'];
  expect(receiver.requests.map(({ body }) => [JSON.parse(body).type, body.split('"data":')[1]])).toEqual([
    ["orders.inserted", `${head}[],"record":${before},"oldRecord":null}}`],
    ["orders.updated", `${head}["total"],"record":${after},"oldRecord":${before}}}`],
    ["orders.deleted", `${head}[],"record":null,"oldRecord":${after}}}`],
  ]);
});

test("the ordering key is the row's key: single, composite, long or absent", async () => {
  const { watch, capture } = await createTables(`${orders};
    create table lines (sku text, order_id int, n int, primary key (order_id, sku)); create table log (n int)`);
  await watch({ columns: ["status"] });
  await watch({ table: "lines", columns: ["n"] });
  await watch({ table: "log", columns: ["n"] });
  expect(
    await capture(`insert into orders values (7); update orders set id = 8;
      insert into lines values ('a', 1, 2), (repeat('b', 300), 1, 2); insert into log values (1)`),
  ).toMatchObject([
    { orderingKey: "7", primaryKey: { id: 7 }, record: { status: null } },
    { orderingKey: "8", changedFields: ["id"] },
    { orderingKey: '{"order_id":1,"sku":"a"}', primaryKey: { order_id: 1, sku: "a" } },
    { orderingKey: expect.stringMatching(/^[0-9a-f]{64}$/) },
    { orderingKey: null, primaryKey: null, record: { n: 1 } },
  ]);
});

test("an update that changes nothing, or only ignored or unchosen columns, makes no event", async () => {
  const { watch, capture } = await createTables(`${orders}; insert into orders values (1, 'a', 'new')`);
  await watch({ columns, ignoreColumns: ["seen"] });
  expect(await capture("update orders set status = status; update orders set seen = 1, account = 'b'")).toEqual([]);
  expect(await capture("update orders set seen = 2, note = ''")).toMatchObject([{ changedFields: ["note", "seen"] }]);
});

test("conditions make named events, apart from the operations", async () => {
  const { watch, capture } = await createTables(`${orders}; insert into orders values (1, 'a', 'new')`);
  const source = await watch({
    columns,
    operations: ["delete"],
    conditions: [
      { event: "status_changed", column: "status" },
      { event: "paid", column: "status", to: "paid" },
      { event: "free", column: "total", to: [0, null] },
    ],
  });
  const types = async (statements) => (await capture(statements)).map(({ type }) => type);
  expect(source.eventTypes).toEqual(["orders.deleted", "orders.status_changed", "orders.paid", "orders.free"]);
  expect(await types("update orders set status = 'sent', total = 1")).toEqual(["orders.status_changed"]);
  expect(await types("update orders set status = 'paid'")).toEqual(["orders.status_changed", "orders.paid"]);
  expect(await types("update orders set status = 'paid', note = 'x'; insert into orders values (2)")).toEqual([]);
  expect(await types("update orders set total = 0.00 where id = 1")).toEqual(["orders.free"]);
  expect(await types("update orders set total = null; delete from orders where id = 2")).toEqual([
    "orders.free",
    "orders.deleted",
  ]);
});

test("a row goes to its own tenant only, and to nobody if that is no tenant", async () => {
  const { watch, capture } = await createTables(orders);
  await watch({ columns, tenantColumn: "account", conditions: [{ event: "noted", column: "note" }] });
  expect(
    await capture(`insert into orders (id, account, note) values
      (1, 'acme', 'ours'), (2, null, ''), (3, '', ''), (4, 'a b', ''), (5, 'system', ''), (6, repeat('a', 129), ''),
      (7, E'acme\\n', '')`),
  ).toMatchObject([{ tenant: "acme", primaryKey: { id: 1 } }]);

  expect(await capture("update orders set account = 'globex', note = 'theirs' where id = 1")).toMatchObject([
    { tenant: "acme", type: "orders.deleted", record: null, oldRecord: { note: "ours" }, changedFields: [] },
    { tenant: "globex", type: "orders.inserted", record: { note: "theirs" }, oldRecord: null, changedFields: [] },
  ]);
  expect(await capture("update orders set account = case id when 2 then 'acme' end where id < 3")).toHaveLength(2);
});

test("routing drops the events of a deleted tenant, and keeps its neighbour's", async () => {
  const hookwell = await createTables(`${orders}; insert into webhooks.tenant (id, deleted_at) values ('gone', now())`);
  await hookwell.watch({ columns, tenantColumn: "account" });
  await hookwell.run("insert into orders (id, account) values (1, 'gone'), (2, 'acme')");
  await routeAll(hookwell);

  expect(await hookwell.sql`select tenant_id from webhooks.event`).toEqual([{ tenantId: "acme" }]);
  expect(await countRows(hookwell, "outbox")).toBe(0);
});

test("a column's name and value stay text, whatever they mean to format()", async () => {
  const { watch, capture } = await createTables(
    `create table orders (id int primary key, "100%s ""off""" text, "%1$L" text)`,
  );
  await watch({ columns: ['100%s "off"', "%1$L"] });
  const [{ record }] = await capture("insert into orders values (1, '%s', null)");
  expect(record).toEqual({ '100%s "off"': "%s", "%1$L": null });
});

test("a row too large or too deep is reduced to its key and locks", async () => {
  const { watch, capture } = await createTables(`create table orders (id int primary key, region text, doc json);
    insert into orders values (1, 'eu', to_json(repeat('x', 20000000)))`);
  await watch({ columns: ["id", "region", "doc"] });
  await watch({ name: "locked", columns: ["id", "region", "doc"], lockColumns: ["region"] });
  const common = { primaryKey: { id: 1 }, changedFields: ["region"], reduced: true };
  expect(await capture("update orders set region = 'us'")).toMatchObject([
    { ...common, record: null, oldRecord: null },
    { ...common, record: { id: 1, region: "us" }, oldRecord: { id: 1, region: "eu" } },
  ]);
  const [deep] = await capture("insert into orders values (2, 'eu', (repeat('[', 63) || repeat(']', 63))::json)");
  expect(deep).toMatchObject({ reduced: true, record: null });
});

test("values do not depend on the writer's settings, and none fails the write", async () => {
  const { watch, capture, warnings } = await createTables(`
    create type mood as enum ('odd');
    create function mood_json(mood) returns json language plpgsql as $$ begin raise 'no'; end $$;
    create cast (mood as json) with function mood_json;
    create table orders (id int primary key, at timestamptz, span interval, raw bytea, f float8, doc json, mood mood)`);
  await watch({ columns: ["at", "span", "raw", "f", "doc", "mood"] });
  const [plain, unreadable] = await capture(`
    set timezone = 'Asia/Tokyo'; set bytea_output = escape; set extra_float_digits = -10;
    insert into orders values (1, '2027-01-02 03:04Z', '90 minutes', 'a', 0.123456789012, '{"z":"\\u0000", "a":1.0}');
    insert into orders (id, mood) values (2, 'odd')`);
  expect(plain.text).toContain(
    '{"at":"2027-01-02T03:04:00+00:00","span":"PT1H30M","raw":"\\\\x61","f":0.123456789012,"doc":{"z":"\\u0000", "a":1.0}',
  );
  expect(unreadable).toMatchObject({ primaryKey: { id: 2 }, reduced: true });
  expect(warnings[0]).toContain("source orders could not read all of a row");
});

test("wide tables, bulk statements and partitions are captured; truncating is not", async () => {
  const wide = Array.from({ length: 120 }, (_, index) => `c${index}`);
  const { watch, capture } = await createTables(`
    create table orders (id int primary key, ${wide.map((name) => `${name} int`)}) partition by range (id);
    create table low partition of orders for values from (0) to (1000)`);
  await watch({ columns: wide });
  expect(await capture("insert into orders select generate_series(1, 200)")).toHaveLength(200);
  expect(
    await capture(`create table high (${wide.map((name) => `${name} int`)}, id int not null);
      alter table orders attach partition high for values from (1000) to (2000);
      insert into high (id, c119) values (1000, 5); update orders set id = 1001 where id = 1; truncate orders`),
  ).toMatchObject([
    { type: "orders.inserted", table: "orders", record: { c119: 5 } },
    { type: "orders.deleted", primaryKey: { id: 1 } },
    { type: "orders.inserted", primaryKey: { id: 1001 } },
  ]);
});

test("a role with rights on the table alone is captured, and can forge nothing", async () => {
  const { watch, capture, run, createRole } = await createTables(orders);
  const { id } = await watch({ columns });
  const role = await createRole();
  await run(`grant insert on orders to ${role}; grant usage on schema webhooks to ${role}; set role ${role}`);
  expect(await capture("insert into orders values (1)")).toHaveLength(1);
  for (const statement of [
    "select webhooks.append_event('default', 'forged', '{}')",
    "select webhooks.watch_table('orders', '{id}', 'mine')",
    `create temp table mine (id int);
     create trigger mine after insert on mine for each row execute function webhooks.capture_${id.slice(4)}()`,
  ]) {
    await expect(run(statement)).rejects.toThrow("permission denied for function");
  }
});

test("publishing a source, by an operation or in SQL, reaches a running worker before the next row does", async () => {
  const hookwell = await createTables(orders);
  const { id } = await hookwell.watch({ columns });
  const receiver = await addReceiver(hookwell);
  await hookwell.startWorker();
  const insert = (key) => hookwell.run(`insert into orders values (${key})`).then(() => untilIdle(hookwell));
  await insert(1);
  await hookwell.call(updateSource, { sourceId: id, published: true });
  await insert(2);
  await hookwell.run("select webhooks.watch_table('orders', '{id}', published => false)");
  await insert(3);
  expect(receiver.requests.map(({ data }) => data.primaryKey.id)).toEqual([2]);
});
