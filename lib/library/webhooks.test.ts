import { once } from "node:events";
import { inspect } from "node:util";
import { trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { drizzle as drizzleOverPg } from "drizzle-orm/node-postgres";
import { drizzle as drizzleOverHttp } from "drizzle-orm/pg-proxy";
import { drizzle as drizzleOverPostgresJs } from "drizzle-orm/postgres-js";
import { build } from "esbuild";
import { Kysely, sql as kyselySql, PostgresDialect } from "kysely";
import pg from "pg";
import postgres from "postgres";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createWebhooks, isProblem, rawJson } from "../index.ts";
import { packageRoot } from "../package-root.ts";
import { createTestDatabase } from "../testing/database.ts";
import { addIdleEndpoint, countRows } from "../testing/history.ts";
import { createTestInstance } from "../testing/instance.ts";

function openPostgresJs(url, options) {
  const sql = postgres(url, options);
  onTestFinished(() => sql.end());
  return sql;
}

function openPg(url) {
  const pool = new pg.Pool({ connectionString: url }).on("error", () => {});
  onTestFinished(() => pool.end());
  return pool;
}

/** Each runs `body` in a transaction, which an error rolls back. */
const clients = {
  "postgres.js": (url, body) => openPostgresJs(url).begin(body),
  "postgres.js with renamed columns": (url, body) => openPostgresJs(url, { transform: postgres.pascal }).begin(body),
  "Drizzle over postgres.js": (url, body) => drizzleOverPostgresJs(openPostgresJs(url)).transaction(body),
  "Drizzle over pg": (url, body) => drizzleOverPg(openPg(url)).transaction(body),
  async pg(url, body) {
    const client = await openPg(url).connect();
    try {
      await client.query("begin");
      await body(client);
      await client.query("commit");
    } finally {
      client.release(true);
    }
  },
};

async function setUp() {
  const hookwell = await createTestInstance();
  const webhooks = createWebhooks({ databaseUrl: hookwell.env.DATABASE_URL });
  onTestFinished(() => webhooks.close());
  const storedData = async () =>
    (await hookwell.sql`select data from webhooks.event where tenant_id <> 'system' order by id`).map(
      (row) => row.data,
    );
  return { hookwell, webhooks, storedData, url: hookwell.env.DATABASE_URL };
}

describe.each(Object.entries(clients))("in a transaction of %s", (_, inTransaction) => {
  const webhooks = createWebhooks();

  test("an event commits or rolls back with it, and a conflict leaves it usable", async () => {
    const { hookwell, storedData, url } = await setUp();
    const { id: endpointId } = await addIdleEndpoint(hookwell);
    const rolledBack = inTransaction(url, async (tx) => {
      await webhooks.fire("order.created", "rolled back", { tx });
      throw new Error("Out of stock");
    });
    await expect(rolledBack).rejects.toThrow("Out of stock");

    await inTransaction(url, async (tx) => {
      const options = { tx, tenant: "acme", idempotencyKey: "k" };
      const { id } = await webhooks.fire("order.created", { order_id: 1 }, options);
      expect(await webhooks.fire("order.created", { order_id: 1 }, options)).toEqual({ id, duplicate: true });
      await expect(webhooks.fire("order.created", 2, options)).rejects.toMatchObject({ code: "idempotency_conflict" });
      await expect(webhooks.deliver(endpointId, "a", 3, { tx, tenant: "acme" })).rejects.toThrow("No such endpoint");
      await webhooks.deliver(endpointId, "alert.raised", [4], { tx });
      expect(await storedData()).toEqual([]);
    });
    expect(await storedData()).toEqual(['{"order_id":1}', "[4]"]);
    expect(await hookwell.sql`select data from webhooks.event where endpoint_id = ${endpointId}`).toEqual([
      { data: "[4]" },
    ]);
  });

  test("a database's error gives the remedy and not the payload", async () => {
    const database = await createTestDatabase({ migrated: false });
    onTestFinished(() => database.drop());
    const payload = { card: "4242 4242" };
    const error = await inTransaction(database.url, (tx) => webhooks.fire("a", payload, { tx })).catch(
      (thrown) => thrown,
    );
    expect(error).toMatchObject({ code: "3F000", message: expect.stringContaining("hookwell migrate") });
    expect(inspect(error, { showHidden: true, depth: 5 })).not.toContain(payload.card);
  });
});

test("values keep their digits, and raw text its every byte", async () => {
  const { webhooks, storedData } = await setUp();
  await webhooks.fire("a", { id: 9007199254740993n, at: new Date(0), left: undefined, price: rawJson("1.10") });
  await webhooks.fire("a", rawJson('\uFEFF{ "2": 1, "1": 1e2 }\r\n'));
  await webhooks.fire("a", '{"a": "string"}');
  expect(await storedData()).toEqual([
    '{"id":9007199254740993,"at":"1970-01-01T00:00:00.000Z","price":1.10}',
    '{ "2": 1, "1": 1e2 }',
    '"{\\"a\\": \\"string\\"}"',
  ]);
});

test("what would be lost or misrouted is refused by name", async () => {
  const { hookwell, webhooks } = await setUp();
  const cycle = {};
  cycle.self = cycle;
  for (const [data, options, text] of [
    [undefined, {}, "data: Required."],
    [{ total: Number.NaN }, {}, "NaN"],
    [cycle, {}, "contains itself"],
    [new Map(), {}, "Map"],
    ["x".repeat(2 ** 20), {}, "1 MiB"],
    [1, { tenant: null }, "tenant:"],
    [1, { tenant: undefined }, "tenant:"],
    [1, { tenant: "" }, "tenant:"],
    [1, { tenantId: "acme" }, "tenantId: Unknown field."],
    [1, { tenant: "system" }, "reserved"],
    [1, { tx: {} }, "tx:"],
    [1, { tx: null }, "tx:"],
    [1, { tx: drizzleOverHttp(async () => ({ rows: [] })) }, "has no transactions"],
    [1, { tx: Object.assign(() => {}, { query() {}, unsafe() {}, transaction() {} }) }, "has no transactions"],
  ]) {
    const error = await webhooks.fire("a", data, options).catch((thrown) => thrown);
    expect([isProblem(error), error.message]).toEqual([true, expect.stringContaining(text)]);
  }
  await expect(webhooks.deliver(undefined, "a", 1)).rejects.toThrow("endpointId: Required.");
  expect(() => rawJson("{secret")).toThrow(/^Not valid JSON: (?!.*secret)/);
  expect(() => rawJson('"\ud800"')).toThrow("surrogate");
  await expect(createWebhooks().fire("a", 1)).rejects.toThrow("databaseUrl");
  expect(await countRows(hookwell, "event")).toBe(0);
});

test("Kysely is pointed to the SQL form, which joins its transaction", async () => {
  const { webhooks, storedData, url } = await setUp();
  const db = new Kysely({ dialect: new PostgresDialect({ pool: openPg(url) }) });
  await db.transaction().execute(async (tx) => {
    await expect(webhooks.fire("a", 1, { tx })).rejects.toThrow("call webhooks.emit");
    await kyselySql`select webhooks.emit('order.created', ${'{"id":42}'}::text, ${"acme"}::text)`.execute(tx);
    expect(await storedData()).toEqual([]);
  });
  expect(await storedData()).toEqual(['{"id":42}']);
});

test("an event keeps the trace that was active, if any", async () => {
  const { hookwell, webhooks } = await setUp();
  await webhooks.fire("a", 1);
  new NodeTracerProvider().register();
  onTestFinished(() => trace.disable());
  const { traceId, spanId } = await trace.getTracer("shop").startActiveSpan("checkout", async (span) => {
    await webhooks.fire("a", 2);
    return span.spanContext();
  });
  expect(await hookwell.sql`select traceparent from webhooks.event order by id`).toEqual([
    { traceparent: null },
    { traceparent: `00-${traceId}-${spanId}-01` },
  ]);
});

test("a process returns or rethrows what it did, and its event tells nothing of that", async () => {
  const { hookwell, webhooks } = await setUp();
  const failure = new Error("Card 4242 was declined");
  expect(await webhooks.process("invoice_run", async () => "4242")).toBe("4242");
  await expect(webhooks.process("invoice_run", () => Promise.reject(failure), { tenant: "acme" })).rejects.toBe(
    failure,
  );

  const run = { name: "invoice_run", runId: expect.any(String), startedAt: expect.any(String) };
  const data = { ...run, durationMs: expect.any(Number) };
  expect(await hookwell.sql`select type, tenant_id, data::json from webhooks.event order by id`).toEqual([
    { type: "process.invoice_run.completed", tenantId: "default", data },
    { type: "process.invoice_run.failed", tenantId: "acme", data },
  ]);
});

test("a process is refused before it runs, and never for its event's sake afterwards", async () => {
  const webhooks = createWebhooks();
  const run = vi.fn(() => 7);
  await expect(webhooks.process("invoice run", run)).rejects.toThrow("name:");
  await expect(webhooks.process("invoice_run", run, { tenant: undefined })).rejects.toThrow("tenant:");
  expect(run).not.toHaveBeenCalled();

  const warning = once(process, "warning");
  expect(await webhooks.process("invoice_run", run)).toBe(7);
  expect((await warning)[0].message).toMatch(/not published.*databaseUrl/);
});

test("the library loads neither Next nor Graphile Worker", async () => {
  const { metafile } = await build({
    absWorkingDir: packageRoot,
    entryPoints: ["lib/index.ts"],
    bundle: true,
    platform: "node",
    metafile: true,
    write: false,
  });
  const loaded = Object.keys(metafile.inputs);
  expect(loaded).toContain("lib/library/webhooks.ts");
  expect(loaded.filter((path) => /node_modules\/(next|graphile-worker|pg)\//.test(path))).toEqual([]);
});
