import { type Database, transaction } from "../db/database.ts";
import { addCounters, type Counters, type EndpointTally, scopeKey } from "./counters.ts";

const talliesPerFold = 500;
const spanMs = { minute: 60_000, hour: 3_600_000 };

interface Rollup {
  scope: string;
  resolution: string;
  startsAt: Date;
  tenantId: string | null;
  counters: Counters;
}

/**
 * Moves a batch of tallies into the roll-ups, and says whether more are waiting. Recording an outcome only appends a
 * tally, so workers never contend for a roll-up's row, and a busy endpoint's row is rewritten once a fold.
 */
export function foldTallies(db: Database, { waitsItsTurn = false } = {}): Promise<boolean> {
  return transaction(db, async ({ sql }) => {
    const holdsLock = waitsItsTurn
      ? sql`from pg_advisory_xact_lock(hashtext('webhooks.fold'))`
      : sql`where pg_try_advisory_xact_lock(hashtext('webhooks.fold'))`;
    // Only a transaction that has an id is ended when its process abandons it.
    const [isOnlyFolder] = await sql`select pg_current_xact_id() ${holdsLock}`;
    if (!isOnlyFolder) return false;

    const tallies = await sql<{ createdAt: Date; entries: string }[]>`
      delete from webhooks.tally
      where id = any (array(select id from webhooks.tally order by id limit ${talliesPerFold}))
      returning created_at, entries`;
    if (tallies.length === 0) return false;

    await sql`
      insert into webhooks.rollup as stored (scope, resolution, starts_at, tenant_id, counters)
      select * from jsonb_to_recordset(${JSON.stringify(sum(tallies))}::text::jsonb)
        as added (scope text, resolution text, "startsAt" timestamptz, "tenantId" text, counters jsonb)
      on conflict (scope, resolution, starts_at) do update set counters = stored.counters || (
        select jsonb_object_agg(key, value::bigint + coalesce((stored.counters -> key)::bigint, 0))
        from jsonb_each(excluded.counters))`;
    return tallies.length === talliesPerFold;
  });
}

function sum(tallies: { createdAt: Date; entries: string }[]): Rollup[] {
  const rollups = new Map<string, Rollup>();
  function add(resolution: keyof typeof spanMs, at: Date, scope: string, tenantId: string | null, counters: Counters) {
    const start = at.getTime() - (at.getTime() % spanMs[resolution]);
    const key = `${resolution} ${start} ${scope}`;
    const rollup = rollups.get(key) ?? { scope, resolution, startsAt: new Date(start), tenantId, counters: {} };
    addCounters(rollup.counters, counters);
    rollups.set(key, rollup);
  }

  // Each level is summed from the one below it, which has far fewer rows than there are entries.
  for (const { createdAt, entries } of tallies) {
    for (const entry of JSON.parse(entries) as EndpointTally[]) {
      add("minute", createdAt, scopeKey(entry), entry.tenantId, entry.counters);
    }
  }
  for (const { startsAt, tenantId, counters } of [...rollups.values()]) {
    add("minute", startsAt, scopeKey({ tenantId: tenantId ?? undefined }), tenantId, counters);
    add("minute", startsAt, scopeKey({}), null, counters);
  }
  for (const { startsAt, scope, tenantId, counters } of [...rollups.values()]) {
    add("hour", startsAt, scope, tenantId, counters);
  }
  return [...rollups.values()];
}
