import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { onTestFinished } from "vitest";
import { createSource } from "../sources/save.ts";
import { createTestInstance } from "./instance.ts";

/** An instance with the tables of `ddl`. `run` keeps to one session, whose cached plans must survive later DDL. */
export async function createTables(ddl) {
  const hookwell = await createTestInstance();
  const warnings = [];
  const session = postgres(hookwell.env.DATABASE_URL, {
    max: 1,
    onnotice: ({ severity, message }) => severity === "WARNING" && warnings.push(message),
  });
  onTestFinished(() => session.end());
  const run = (statements) => session.unsafe(statements).simple();
  await run(ddl);

  return {
    ...hookwell,
    run,
    warnings,
    watch: (fields) => hookwell.call(createSource, { kind: "table", table: "orders", ...fields }),

    /** Runs the statements, and answers the events that they made. */
    async capture(statements) {
      await hookwell.sql`delete from webhooks.outbox`;
      await run(statements);
      const rows = await hookwell.sql`
        select type, event.tenant_id as tenant, ordering_key, data as text
        from webhooks.outbox join webhooks.event on event.id = event_id order by position`;
      return rows.map((row) => ({ ...row, ...JSON.parse(row.text) }));
    },

    /** Roles belong to the cluster, which other tests share. */
    async createRole(options = "") {
      const role = `role_${randomBytes(6).toString("hex")}`;
      await run(`create role ${role} ${options}`);
      return role;
    },
  };
}
