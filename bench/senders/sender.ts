import type { Sql } from "../../lib/db/database.ts";
import type { ReceiverAddress } from "../harness/reception.ts";
import type { Stage } from "../harness/stage.ts";
import { type BenchEvent, eventBatches } from "../traffic/events.ts";
import type { Workload } from "../traffic/workload.ts";

/** A webhook sender that is running and idle, with the workloads' endpoints in place. */
export interface Sender {
  pid: number;
  /** Puts the events in its outbox with one statement, and returns the `webhook-id` of each. */
  publish(sql: Sql, events: BenchEvent[]): Promise<string[]>;
  /** Whether every event is routed and every outcome is recorded. */
  isSettled(): Promise<boolean>;
  countDelivered(): Promise<number>;
}

export type StartSender = (stage: Stage, receiver: ReceiverAddress, workloads: Workload[]) => Promise<Sender>;

/** Writes all of a workload's events in one transaction, and returns the function that commits it. */
export async function prepareBacklog(stage: Stage, sender: Sender, workload: Workload): Promise<() => Promise<void>> {
  const connection = await stage.sql.reserve();
  await connection`begin`;
  for (const events of eventBatches(workload)) await sender.publish(connection, events);
  // Publishing is not what is measured, so its pages reach the disk first.
  await stage.sql`checkpoint`;
  return async () => {
    await connection`commit`;
    connection.release();
  };
}

/** A table to select from, with a row for each event. */
export function eventRows(sql: Sql, events: BenchEvent[]) {
  return sql`
    unnest(
      ${events.map(({ tenant }) => tenant)}::text[],
      ${events.map(({ data }) => data)}::text[],
      ${events.map(({ orderingKey }) => orderingKey)}::text[]
    ) as given (tenant, data, ordering_key)`;
}
