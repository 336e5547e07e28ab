import { join } from "node:path";
import { onlyRow } from "../../lib/db/database.ts";
import { packageRoot } from "../../lib/package-root.ts";
import type { BaselineOptions } from "../baseline-worker.ts";
import { startProgram } from "../harness/programs.ts";
import { eventType, targetsOf } from "../traffic/workload.ts";
import { eventRows, type StartSender } from "./sender.ts";

/** The usual design, a job per delivery. It has no address guard, no secret encryption and no roll-ups to pay for. */
export const startBaseline: StartSender = async (stage, { origin, ca }, workloads) => {
  const { sql, databaseUrl } = stage;
  await sql.file(join(packageRoot, "bench", "senders", "baseline.sql"));
  const targets = workloads.flatMap((workload) => targetsOf(workload, origin));
  await sql`insert into endpoint ${sql(targets, "tenant", "url", "secret")}`;
  await sql`analyze endpoint`;

  const filteredAndShaped = workloads.some((workload) => workload.filteredAndShaped);
  const options: BaselineOptions = { databaseUrl, origin, ca, filteredAndShaped };
  const { pid } = await startProgram(stage, "baseline-worker", options);

  return {
    pid,
    async publish(connection, events) {
      const rows = await connection<{ id: string }[]>`
        with created as (
          insert into event (tenant, type, ordering_key, data)
          select tenant, ${eventType}::text, ordering_key, data from ${eventRows(connection, events)}
          returning id, tenant, ordering_key
        )
        insert into outbox select * from created returning 'evt_' || event_id as id`;
      return rows.map(({ id }) => id);
    },
    async isSettled() {
      const unfinished = await sql`
        select where exists (table outbox) or exists (select from delivery where status = 'pending')`;
      return unfinished.length === 0;
    },
    async countDelivered() {
      const rows = await sql<{ count: number }[]>`select count(*)::int from attempt where http_status = 200`;
      return onlyRow(rows).count;
    },
  };
};
