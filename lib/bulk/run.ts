import { type Sql, transaction } from "../db/database.ts";
import type { deliveryActions } from "../db/schema/bulk.ts";
import { findDeliveries } from "../deliveries/filter.ts";
import { lockStillMatching } from "../deliveries/lock.ts";
import { backfill } from "../events/backfill.ts";
import { eventMatches } from "../events/filter.ts";
import type { Runtime } from "../runtime.ts";
import { deliverySelectionSchema, eventSelectionSchema, rules } from "./actions.ts";

/** A batch holds its tenants' and lanes' locks, so it must be short enough for live traffic not to notice. */
const rowsPerBatch = 500;

interface Claimed {
  id: string;
  filter: unknown;
  cursor: string | null;
  /** As text, to the microsecond. Rows made later are none of the operation's business. */
  beganAt: string;
}

type DeliveryWork = Claimed & { action: (typeof deliveryActions)[number]; tenantId: string | null };
type EventWork = Claimed & { action: "replay-events"; tenantId: string };

interface Step {
  visited: string[];
  changed: number;
  isLast: boolean;
}

/**
 * Does one batch of the running operation that has waited longest, and says whether to call again. The batch commits
 * with its progress, under the lock of the operation's row, so a crash or a second worker repeats nothing.
 */
export function runBulkBatch({ db }: Pick<Runtime, "db">): Promise<boolean> {
  return transaction(db, async ({ sql }) => {
    const [work] = await sql<(DeliveryWork | EventWork)[]>`
      select id, tenant_id, action, filter, cursor, to_json(created_at) #>> '{}' as began_at
      from webhooks.bulk_operation where status = 'running' order by updated_at limit 1 for update skip locked`;
    if (!work) return false;

    const { visited, changed, isLast } =
      work.action === "replay-events" ? await replayEvents(sql, work) : await changeDeliveries(sql, work);
    await sql`
      update webhooks.bulk_operation set
        cursor = ${visited.at(-1) ?? work.cursor},
        processed = processed + ${visited.length}, changed = changed + ${changed},
        status = ${isLast ? "completed" : "running"}, updated_at = webhooks.now(),
        finished_at = case when ${isLast}::boolean then webhooks.now() end
      where id = ${work.id}::uuid`;
    return true;
  });
}

async function changeDeliveries(sql: Sql, work: DeliveryWork): Promise<Step> {
  const { statuses, oldestFirst, apply } = rules[work.action];
  const filter = {
    ...deliverySelectionSchema.parse(work.filter),
    tenantId: work.tenantId ?? undefined,
    statuses,
    createdBy: work.beganAt,
    ...(oldestFirst ? { afterId: work.cursor } : { beforeId: work.cursor }),
  };
  const found = await findDeliveries(sql, filter, { limit: rowsPerBatch, oldestFirst });
  const changed = await apply(sql, await lockStillMatching(sql, found, filter));
  return { visited: found.map(({ id }) => id), changed, isLast: found.length < rowsPerBatch };
}

async function replayEvents(sql: Sql, { tenantId, cursor, beganAt, ...work }: EventWork): Promise<Step> {
  const { endpointId, ...filter } = eventSelectionSchema.parse(work.filter);
  const found = await sql<{ id: string }[]>`
    select webhooks.public_id('evt', id) as id from webhooks.event
    where ${eventMatches(sql, { ...filter, tenantId, afterId: cursor })} and created_at <= ${beganAt}::text::timestamptz
    order by event.id limit ${rowsPerBatch}`;
  const { taken, created } = await backfill(sql, { tenantId, eventIds: found.map(({ id }) => id), endpointId });
  return { visited: taken, changed: created, isLast: found.length < rowsPerBatch && taken.length === found.length };
}
