import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { connect, transaction } from "./database.ts";
import { isUnavailable } from "./errors.ts";

test("a stopped server's socket file is gone, which is an outage, unlike any other missing file", async () => {
  const dir = mkdtempSync(join(tmpdir(), "hookwell-socket-"));
  const { sql } = connect(`postgres:///shop?host=${dir}`);
  onTestFinished(() => sql.end().then(() => rmSync(dir, { recursive: true })));
  expect(await sql`select`.catch(isUnavailable)).toBe(true);
  expect(await readFile(join(dir, "none")).catch(isUnavailable)).toBe(false);
});

test("a transaction that the server ended for idling may be tried again", async () => {
  const { db, sql } = await createTestInstance();
  const failure = await transaction(db, async (tx) => {
    const [{ pid }] = await tx.sql`
      select pg_backend_pid() as pid, set_config('idle_in_transaction_session_timeout', '1', true)`;
    await eventually(async () => expect(await sql`select from pg_stat_activity where pid = ${pid}`).toHaveLength(0));
    await tx.sql`select`;
  }).catch((error) => error);
  expect(failure).toSatisfy(isUnavailable);
});
