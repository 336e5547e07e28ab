import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { drizzle } from "drizzle-orm/postgres-js";
import { migrate as migrateWithDrizzle } from "drizzle-orm/postgres-js/migrator";
import { Logger, runOnce } from "graphile-worker";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { checkInstance } from "../instance/check.ts";
import { createTestDatabase } from "../testing/database.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { addReceiver, emit } from "../testing/traffic.ts";
import { connect } from "./database.ts";
import { migrate, readMigrations } from "./migrate.ts";
import { appliedMigrations, requiredMigrations } from "./schema-version.ts";

const withNextMigration = [...readMigrations(), "alter table webhooks.event add column added text"];

/** A transaction of the application's that has published, and stays open until it is told to commit. */
async function openTransaction(sql) {
  const connection = await sql.reserve();
  await connection`begin`;
  await emit(connection);
  return async () => {
    await connection`commit`;
    connection.release();
  };
}

test("publishing goes on while a migration waits for a lock, and none of it fails", async () => {
  const { env, sql } = await createTestInstance();
  const commit = await openTransaction(sql);
  let migrated = false;
  let published = 0;
  const writers = Array.from({ length: 3 }, async () => {
    for (; !migrated; published++) await emit(sql);
  });
  const migration = migrate(env.DATABASE_URL, { migrations: withNextMigration }).finally(() => {
    migrated = true;
  });

  await eventually(async () => {
    const waiting = await sql`select from pg_locks where relation = 'webhooks.event'::regclass and not granted`;
    expect(waiting).not.toHaveLength(0);
  });
  // With no lock_timeout this would queue behind the migration, which waits for the commit below.
  await emit(sql);
  expect(migrated).toBe(false);
  await commit();

  await Promise.all([migration, ...writers]);
  expect(await sql`select from webhooks.event where added is null`).toHaveLength(published + 2);
  expect(await appliedMigrations(sql)).toBe(requiredMigrations + 1);
});

test("a migration that never gets its lock says why, and changes nothing", async () => {
  const { env, sql } = await createTestInstance();
  const commit = await openTransaction(sql);
  const migration = migrate(env.DATABASE_URL, { migrations: withNextMigration, maxTries: 2 });
  await expect(migration).rejects.toThrow("A long transaction holds a lock");
  await commit();
  expect(await appliedMigrations(sql)).toBe(requiredMigrations);
});

test("a process starts on a newer schema, and refuses an older one", async () => {
  const { env, sql, runtime } = await createTestInstance();
  await migrate(env.DATABASE_URL, { migrations: withNextMigration });
  await migrate(env.DATABASE_URL);
  await checkInstance(runtime);
  await sql`delete from webhooks.migration where number >= ${requiredMigrations}`;
  await expect(checkInstance(runtime)).rejects.toThrow("older schema than this version needs. Run: hookwell migrate");
});

async function applicationsOwnMigration(sql) {
  const migrationsFolder = mkdtempSync(join(tmpdir(), "hookwell-shop-"));
  onTestFinished(() => rmSync(migrationsFolder, { recursive: true }));
  mkdirSync(join(migrationsFolder, "meta"));
  writeFileSync(join(migrationsFolder, "meta/_journal.json"), '{"entries": [{"tag": "event", "when": 1}]}');
  writeFileSync(join(migrationsFolder, "event.sql"), "create schema shop; create table shop.event (id int)");
  await migrateWithDrizzle(drizzle(sql), { migrationsFolder });
}

test("an ordinary role runs Hookwell beside its own Drizzle migrations and Graphile Worker", async () => {
  const database = await createTestDatabase({ migrated: false });
  const url = new URL(database.url);
  const superuser = connect(database.url).sql;
  url.username = `shop_${randomBytes(4).toString("hex")}`;
  await superuser.unsafe(`create role ${url.username} login password '${url.password}'`);
  const shop = postgres(url.href, { onnotice: () => {} });
  onTestFinished(() => Promise.all([shop.end(), superuser.end()]).then(database.drop));

  await expect(migrate(url.href)).rejects.toThrow("needs CREATE on the database");
  await superuser.unsafe(`grant create on database ${url.pathname.slice(1)} to ${url.username}`);
  const ranByShop = [];
  const shopWorker = {
    connectionString: url.href,
    logger: new Logger(() => () => {}),
    taskList: { deliver: (parcel) => ranByShop.push(parcel) && undefined },
  };
  await runOnce(shopWorker);
  await shop`select graphile_worker.add_job('deliver', '"parcel"')`;
  await Promise.all([migrate(url.href), migrate(url.href)]);
  await applicationsOwnMigration(shop);

  const hookwell = await createTestInstance({ DATABASE_URL: url.href });
  await hookwell.startWorker();
  const receiver = await addReceiver(hookwell);
  const [id] = await emit(shop);
  await eventually(() => expect(receiver.requests).toMatchObject([{ id }]));

  await runOnce(shopWorker);
  expect(ranByShop).toEqual(["parcel"]);
  expect(await shop`select from drizzle.__drizzle_migrations`).toHaveLength(1);
  expect(await shop`select from shop.event`).toHaveLength(0);
  expect(await shop`select extname from pg_extension`).toEqual([{ extname: "plpgsql" }]);
});

test("jobs can still be added once Graphile Worker's 32-bit sequence has run out", async () => {
  const { sql } = await createTestInstance();
  await sql`select webhooks_jobs.add_job('route')`;
  await sql`select setval(pg_get_serial_sequence('webhooks_jobs._private_tasks', 'id'), 2147483646)`;
  await sql`select webhooks_jobs.add_job('route') from generate_series(1, 3)`;
  expect(await sql`select from webhooks_jobs.jobs where task_identifier = 'route'`).toHaveLength(4);
});
