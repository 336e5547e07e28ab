import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { countRows } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";

test("emit takes json, jsonb and a literal, for the default tenant unless told", async () => {
  const { sql } = await createTestInstance();
  await sql`
    select webhooks.emit('a', '{"b":1.10,"a":2}'), webhooks.emit('b', '{"b":1.10,"a":2}'::jsonb),
      webhooks.emit(type => ' c ', data => E' [1]\n'::json, tenant => 'acme', ordering_key => 'k')`;
  expect(await sql`select type, data, tenant_id, ordering_key from webhooks.event order by type`).toEqual([
    { type: "a", data: '{"b":1.10,"a":2}', tenantId: "default", orderingKey: null },
    { type: "b", data: '{"a": 2, "b": 1.10}', tenantId: "default", orderingKey: null },
    { type: "c", data: "[1]", tenantId: "acme", orderingKey: "k" },
  ]);
});

test("a repeated key returns the first event, and raises if the content differs", async () => {
  const { sql } = await createTestInstance();
  const emit = (data) => sql`select webhooks.emit('a', ${data}::text, idempotency_key => 'k') as id`;
  const [{ id }] = await emit("1");
  expect(await emit("1")).toEqual([{ id }]);
  await expect(emit("2")).rejects.toMatchObject({ code: "23505", message: expect.stringContaining(id) });
});

test("emit refuses what the other doors refuse, and names the cause", async () => {
  const hookwell = await createTestInstance();
  const { sql } = hookwell;
  await sql`insert into webhooks.tenant (id, deleted_at) values ('gone', now())`;
  const emit = ({ type = "a", data = "1", tenant = "acme", key = null, orderingKey = null }) =>
    sql`select webhooks.emit(${type}, ${data}::text, ${tenant}, ${key}, ${orderingKey})`;
  const nested = (depth) => `${'{"a":['.repeat(depth / 2)}"]]}\\"[["${"]}".repeat(depth / 2)}`;

  for (const [given, text] of [
    [{ type: "a b" }, "type must be"],
    [{ type: "a..b" }, "type must be"],
    [{ type: null }, "type must be"],
    [{ tenant: null }, "tenant must be"],
    [{ tenant: "" }, "tenant must be"],
    [{ tenant: "system" }, "reserved"],
    [{ tenant: "gone" }, "was deleted"],
    [{ data: null }, "SQL null"],
    [{ data: "{" }, "json"],
    [{ data: `"${"x".repeat(2 ** 20)}"` }, "1 MiB"],
    [{ data: `[${nested(64)}]` }, "limit of 64"],
    [{ key: "" }, "idempotency_key must be"],
    [{ orderingKey: "k".repeat(257) }, "ordering_key must be"],
  ]) {
    await expect(emit(given)).rejects.toThrow(text);
  }
  expect(await countRows(hookwell, "event")).toBe(0);

  await emit({ data: nested(64) });
  await emit({ data: JSON.stringify(Array(50_000).fill({ a: ["[{"] })) });
});

test("allow_publishing lets a role publish, and nothing else", async () => {
  const { sql } = await createTestInstance();
  const role = `app_${randomBytes(6).toString("hex")}`;
  await sql`create role ${sql(role)}`;
  const asRole = (statement) => sql.begin((tx) => [tx`set local role ${tx(role)}`, tx.unsafe(statement)]);

  await expect(asRole("select webhooks.emit('a', '1')")).rejects.toThrow("permission denied");
  await sql`select webhooks.allow_publishing(${role}::text::regrole)`;
  await asRole("select webhooks.emit('a', '1'), webhooks.emit('a', '1'::jsonb), webhooks.emit('a', '1'::json)");
  await asRole("select webhooks.publish('default', 'a', '1', null, null, null)");
  await expect(asRole("select from webhooks.event")).rejects.toThrow("permission denied");
  await expect(asRole("select webhooks.append_event('system', 'a', '1')")).rejects.toThrow("permission denied");
});

test("publish, which that role can call by hand, checks its input and speaks for no source", async () => {
  const { sql } = await createTestInstance();
  const publish = ({ tenant = "default", type = "a", data = "1", key = null, traceparent = null }) =>
    sql`select webhooks.publish(${tenant}, ${type}, ${data}::text, ${key}, null, null, ${traceparent})`;

  await expect(publish({ type: 'a","id":"forged' })).rejects.toThrow("type must be");
  await expect(publish({ tenant: "no tenant" })).rejects.toThrow("tenant must be");
  await expect(publish({ data: '1,"id":"forged"' })).rejects.toThrow("type json");
  await expect(publish({ data: `"${"x".repeat(2 ** 20)}"` })).rejects.toThrow("1 MiB");
  await expect(publish({ key: "" })).rejects.toThrow("idempotency_key must be");
  await expect(
    sql`select webhooks.publish('default', 'a', '1', null, null, null, source => gen_random_uuid())`,
  ).rejects.toThrow("does not exist");

  const data = String.raw`["\u0000", "\ud800", 1e999]`;
  await publish({ data, traceparent: "00-\r\nx: y" });
  expect(await sql`select data, traceparent from webhooks.event`).toEqual([{ data, traceparent: null }]);
});
