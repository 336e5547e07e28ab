import { type Database, onlyRow, type Sql, transaction } from "../db/database.ts";
import type { Fragment } from "../db/fragments.ts";
import { type DeliveryFilter, findDeliveries, unfinishedStatuses } from "../deliveries/filter.ts";
import { lockStillMatching } from "../deliveries/lock.ts";
import { eventMatches } from "../events/filter.ts";
import { countDeliveriesOf, findUnrouted } from "../events/progress.ts";
import { firstIdAt } from "../ids.ts";
import { lockTenants } from "../queue/locks.ts";
import { remove } from "../queue/transitions.ts";
import type { Runtime } from "../runtime.ts";
import { deleteSome, rowsPerBatch } from "./delete-some.ts";

const minuteRollupDays = 3;
const dayMs = 86_400_000;

/** Pauses after each batch, and remembers its place, so that rows which stay are read once a pass. */
type Pass = AsyncGenerator<void, void>;

const passes = new WeakMap<Runtime, Pass>();

/** Does the next batch of a pass over everything that has expired, and says whether the pass goes on. */
export async function purgeBatch(runtime: Runtime): Promise<boolean> {
  const pass = passes.get(runtime) ?? purge(runtime);
  // A pass that throws is over, and the next call begins a new one.
  passes.delete(runtime);
  const { done } = await pass.next();
  if (!done) passes.set(runtime, pass);
  return !done;
}

async function* purge({ db, settings }: Runtime): Pass {
  const { sql } = db;
  const { now } = onlyRow(await sql<{ now: Date }[]>`select webhooks.now() as now`);
  const daysAgo = (days: number) => new Date(now.getTime() - days * dayMs);
  const cutoff = (days: number) => (days > 0 ? daysAgo(days).toISOString() : undefined);
  const finished = cutoff(settings.retentionDays.finished);
  const deadLetters = cutoff(settings.retentionDays.deadLetters);
  const unfinished = cutoff(settings.retentionDays.unfinished);
  const audit = cutoff(settings.retentionDays.audit);

  if (unfinished)
    yield* purgeDeliveries(db, { statuses: unfinishedStatuses, until: unfinished, createdBy: unfinished });
  if (deadLetters) yield* purgeDeliveries(db, { status: "dead_letter", until: deadLetters, finishedBy: deadLetters });
  if (finished) {
    yield* purgeDeliveries(db, { statuses: ["delivered", "cancelled"], until: finished, finishedBy: finished });
    yield* purgeEvents(db, finished, unfinished);
    yield* purgeRows(sql, "rollup", () => sql`resolution = 'hour' and starts_at < ${new Date(finished)}`);
    yield* purgeRows(sql, "bulk_operation", () => sql`finished_at < ${new Date(finished)}`);
  }
  yield* purgeRows(sql, "rollup", () => sql`resolution = 'minute' and starts_at < ${daysAgo(minuteRollupDays)}`);
  yield* purgeRows(sql, "portal_session", () => sql`expires_at < ${now}`);
  if (audit) yield* purgeRows(sql, "audit_entry", () => sql`id < ${firstIdAt("aud", new Date(audit))}::uuid`);
}

async function* purgeDeliveries(db: Database, filter: DeliveryFilter): Pass {
  for (let beforeId: string | undefined; ; ) {
    const found = await findDeliveries(db.sql, { ...filter, beforeId }, { limit: rowsPerBatch });
    beforeId = found.at(-1)?.id;
    if (!beforeId) return;
    await transaction(db, async ({ sql }) => remove(sql, await lockStillMatching(sql, found, filter)));
    yield;
  }
}

interface OldEvent {
  id: string;
  tenantId: string;
}

/** An event that routing set aside is unfinished work, and is kept as long as that is. */
async function* purgeEvents(db: Database, until: string, setAsideUntil: string | undefined): Pass {
  for (let afterId: string | undefined; ; ) {
    const found: OldEvent[] = await db.sql<OldEvent[]>`
      select webhooks.public_id('evt', id) as id, tenant_id from webhooks.event
      where ${eventMatches(db.sql, { until, afterId })}
        and (set_aside_reason is null or created_at < ${setAsideUntil ?? null}::text::timestamptz)
      order by event.id limit ${rowsPerBatch}`;
    afterId = found.at(-1)?.id;
    if (!afterId) return;
    const unused = await withoutWork(db.sql, found);
    if (unused.length > 0) await transaction(db, ({ sql }) => deleteEvents(sql, unused));
    yield;
  }
}

/** Looks again under the tenants' locks, since a replay may have given an event a delivery. */
async function deleteEvents(sql: Sql, events: OldEvent[]): Promise<void> {
  await lockTenants(sql, [...new Set(events.map((event) => event.tenantId))]);
  const ids = (await withoutWork(sql, events)).map((event) => event.id);
  await sql`delete from webhooks.event where id = any (${ids}::uuid[])`;
}

async function withoutWork(sql: Sql, events: OldEvent[]): Promise<OldEvent[]> {
  const unrouted = await findUnrouted(sql, events);
  const withDeliveries = await countDeliveriesOf(
    sql,
    events.map((event) => event.id),
  );
  return events.filter(({ id }) => !unrouted.has(id) && !withDeliveries.has(id));
}

async function* purgeRows(sql: Sql, table: string, isExpired: () => Fragment): Pass {
  while (await deleteSome(sql, table, isExpired())) yield;
}
