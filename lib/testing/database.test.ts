import postgres from "postgres";
import { expect, test } from "vitest";
import { createTestDatabase } from "./database.ts";

test.each([true, false])("a test database with migrated: %s", async (migrated) => {
  const { url, drop } = await createTestDatabase({ migrated });
  const sql = postgres(url);
  expect(await sql`select to_regclass('webhooks.event') is not null as migrated`).toEqual([{ migrated }]);
  await sql.end();
  await drop();
  await expect(postgres(url)`select 1`).rejects.toThrow("does not exist");
});
