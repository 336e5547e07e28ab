import type { Runtime } from "../runtime.ts";

const windowMs = 60_000;

/** Between two syncs, each process can let a key overshoot by what it sends in this time. */
const syncDelayMs = 250;

interface Usage {
  /** By every process, as far as this one knows. */
  requests: number;
  unshared: number;
  /** On this process's monotonic clock. */
  resetsAt: number;
}

/**
 * Counts each key's or inbound URL's requests in a window of a minute. The answer is 0 to admit one, or else the seconds to wait.
 * Decisions come from memory; the counts are shared with other processes through the database, in the background.
 */
export function createRateLimiter({ db, log }: Runtime): (actor: string, limit: number) => number {
  const usages = new Map<string, Usage>();
  let isSyncPlanned = false;

  async function sync(): Promise<void> {
    const now = performance.now();
    for (const [actor, { resetsAt }] of usages) if (resetsAt <= now) usages.delete(actor);
    const batch = new Map([...usages].filter(([, { unshared }]) => unshared > 0));
    const counts = [...batch].map(([actor, usage]) => ({ actor, count: usage.unshared, ms: usage.resetsAt - now }));
    for (const usage of batch.values()) usage.unshared = 0;

    const totals = await db.sql<{ actor: string; requests: number; msLeft: number }[]>`
      insert into webhooks.api_usage as usage (actor, requests, resets_at)
      select actor, count, webhooks.now() + ms * interval '1 millisecond'
      from json_to_recordset(${JSON.stringify(counts)}::text::json) as counted (actor text, count bigint, ms float8)
      order by actor
      on conflict (actor) do update set
        requests = excluded.requests + case when usage.resets_at > webhooks.now() then usage.requests else 0 end,
        resets_at = case when usage.resets_at > webhooks.now() then usage.resets_at else excluded.resets_at end
      returning actor, requests::float8, extract(epoch from resets_at - webhooks.now())::float8 * 1000 as ms_left`;
    for (const { actor, requests, msLeft } of totals) {
      const usage = batch.get(actor);
      if (usage) Object.assign(usage, { requests: requests + usage.unshared, resetsAt: performance.now() + msLeft });
    }
  }

  function planSync(): void {
    if (isSyncPlanned) return;
    isSyncPlanned = true;
    setTimeout(async () => {
      await sync().catch((error) => log.warn({ error }, "Could not share API usage; limiting by this process's count"));
      isSyncPlanned = false;
      if ([...usages.values()].some(({ unshared }) => unshared > 0)) planSync();
    }, syncDelayMs).unref();
  }

  return (actor, limit) => {
    if (limit === 0) return 0;
    const now = performance.now();
    let usage = usages.get(actor);
    if (!usage || usage.resetsAt <= now) {
      usage = { requests: 0, unshared: 0, resetsAt: now + windowMs };
      usages.set(actor, usage);
    }
    if (usage.requests >= limit) return Math.ceil((usage.resetsAt - now) / 1000);
    usage.requests += 1;
    usage.unshared += 1;
    planSync();
    return 0;
  };
}
