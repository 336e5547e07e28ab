import { type Sql, transaction } from "../db/database.ts";
import { isUnavailable } from "../db/errors.ts";
import type { deliveryActions } from "../db/schema/bulk.ts";
import { findDeliveries } from "../deliveries/filter.ts";
import { lockStillMatching } from "../deliveries/lock.ts";
import { backfill } from "../events/backfill.ts";
import { eventMatches } from "../events/filter.ts";
import { hooksOf } from "../hooks/hooks.ts";
import { reshape } from "../hooks/reshape.ts";
import type { RoutingOptions } from "../routing/plan.ts";
import type { Runtime } from "../runtime.ts";
import { deliverySelectionSchema, eventSelectionSchema, rules, scopeFields } from "./actions.ts";

/** A batch holds its tenants' and lanes' locks, so it must be short enough for live traffic not to notice. */
const rowsPerBatch = 500;

/** Enough to outlast a deadlock or a timeout, which may not come again. */
const maxFailuresInARow = 5;
const failuresById = new Map<string, number>();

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
export async function runBulkBatch({ db, settings, log }: Runtime): Promise<boolean> {
  const options = { hooks: await hooksOf(settings), isStrict: settings.strictEventTypes };
  let id: string | undefined;
  try {
    await transaction(db, async ({ sql }) => {
      const [work] = await sql<(DeliveryWork | EventWork)[]>`
        select id, tenant_id, action, filter, cursor, to_json(created_at) #>> '{}' as began_at
        from webhooks.bulk_operation where status = 'running' order by updated_at limit 1 for update skip locked`;
      id = work?.id;
      if (work) await advance(sql, work, options);
    });
    if (id) failuresById.delete(id);
  } catch (error) {
    if (!id || isUnavailable(error)) throw error;
    log.error({ error, operationId: id }, "A batch of a bulk operation failed");
    await recordFailure(db.sql, id);
  }
  return id !== undefined;
}

async function advance(sql: Sql, work: DeliveryWork | EventWork, options: RoutingOptions): Promise<void> {
  const { visited, changed, isLast } =
    work.action === "replay-events"
      ? await replayEvents(sql, work, options)
      : await changeDeliveries(sql, work, options);
  await sql`
    update webhooks.bulk_operation set
      cursor = ${visited.at(-1) ?? work.cursor},
      processed = processed + ${visited.length}, changed = changed + ${changed},
      status = ${isLast ? "completed" : "running"}, updated_at = webhooks.now(),
      finished_at = case when ${isLast}::boolean then webhooks.now() end
    where id = ${work.id}::uuid`;
}

/** The operation goes to the back of the line, and in the end is given up. */
async function recordFailure(sql: Sql, id: string): Promise<void> {
  const failures = (failuresById.get(id) ?? 0) + 1;
  const isLast = failures >= maxFailuresInARow;
  if (isLast) failuresById.delete(id);
  else failuresById.set(id, failures);
  await sql`
    update webhooks.bulk_operation set
      status = ${isLast ? "failed" : "running"}, updated_at = webhooks.now(),
      finished_at = case when ${isLast}::boolean then webhooks.now() end
    where id = ${id}::uuid and status = 'running'`;
}

async function changeDeliveries(sql: Sql, work: DeliveryWork, options: RoutingOptions): Promise<Step> {
  const { statuses, oldestFirst, apply } = rules[work.action];
  const filter = {
    ...deliverySelectionSchema.extend(scopeFields).parse(work.filter),
    tenantId: work.tenantId ?? undefined,
    statuses,
    createdBy: work.beganAt,
    ...(oldestFirst ? { afterId: work.cursor } : { beforeId: work.cursor }),
  };
  const found = await findDeliveries(sql, filter, { limit: rowsPerBatch, oldestFirst });
  const locked = await lockStillMatching(sql, found, filter);
  if (work.action === "replay") await reshape(sql, locked, options);
  const changed = await apply(sql, locked);
  return { visited: found.map(({ id }) => id), changed, isLast: found.length < rowsPerBatch };
}

async function replayEvents(
  sql: Sql,
  { tenantId, cursor, beganAt, ...work }: EventWork,
  options: RoutingOptions,
): Promise<Step> {
  const { endpointId, ...filter } = eventSelectionSchema.extend(scopeFields).parse(work.filter);
  const found = await sql<{ id: string }[]>`
    select webhooks.public_id('evt', id) as id from webhooks.event
    where ${eventMatches(sql, { ...filter, tenantId, afterId: cursor })} and created_at <= ${beganAt}::text::timestamptz
    order by event.id limit ${rowsPerBatch}`;
  const { taken, created } = await backfill(sql, {
    tenantId,
    eventIds: found.map(({ id }) => id),
    endpointId,
    ...options,
  });
  return { visited: taken, changed: created, isLast: found.length < rowsPerBatch && taken.length === found.length };
}
