import { z } from "zod";
import type { Runtime } from "../runtime.ts";

export const rejectionReasons = [
  "inactive",
  "too_large",
  "rate_limited",
  "missing_signature",
  "invalid_signature",
  "stale_timestamp",
  "malformed",
] as const;

export type RejectionReason = (typeof rejectionReasons)[number];

export const rejectionSchema = z
  .object({
    at: z.iso.datetime(),
    reason: z.enum(rejectionReasons),
    message: z.string(),
    details: z.record(z.string(), z.string()).describe("What helps to recognise the sender, such as `userAgent`."),
  })
  .meta({ id: "Rejection" });

type Rejection = z.output<typeof rejectionSchema>;

/** For each source, reason and hour. */
const samplesKept = 5;
const maxDetailLength = 500;
const flushDelayMs = 250;

interface Entry {
  sourceId: string;
  outcome: string;
  count: number;
  samples: Rejection[];
}

/** Counts in memory and writes a few times a second, so a request never waits for it. A crash loses the last counts. */
export class Tally {
  readonly #runtime: Pick<Runtime, "db" | "log">;
  readonly #entries = new Map<string, Entry>();
  #isFlushPlanned = false;

  constructor(runtime: Pick<Runtime, "db" | "log">) {
    this.#runtime = runtime;
  }

  count(sourceId: string, outcome: "accepted" | "duplicate" | "skipped"): void {
    this.#add(sourceId, outcome);
  }

  reject(sourceId: string, reason: RejectionReason, message: string, about: Record<string, string | undefined>): void {
    const { samples } = this.#add(sourceId, reason);
    const details = Object.entries(about).flatMap(([name, text]) => (text ? [[name, storable(text)]] : []));
    samples.unshift({ at: new Date().toISOString(), reason, message, details: Object.fromEntries(details) });
    samples.splice(samplesKept);
  }

  async flush(): Promise<void> {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    if (entries.length === 0) return;
    await this.#runtime.db.sql`
      insert into webhooks.source_activity as activity (source_id, hour, outcome, count, samples)
      select substr("sourceId", 5)::uuid, date_trunc('hour', webhooks.now(), 'UTC'), outcome, count, samples
      from jsonb_to_recordset(${JSON.stringify(entries)}::text::jsonb)
        as entry ("sourceId" text, outcome text, count bigint, samples jsonb)
      order by "sourceId", outcome
      on conflict (source_id, hour, outcome) do update set
        count = activity.count + excluded.count,
        samples = jsonb_path_query_array(
          excluded.samples || activity.samples, ${`$[0 to ${samplesKept - 1}]`}::text::jsonpath)`;
  }

  #add(sourceId: string, outcome: string): Entry {
    const key = sourceId + outcome;
    const entry = this.#entries.get(key) ?? { sourceId, outcome, count: 0, samples: [] };
    this.#entries.set(key, entry);
    entry.count += 1;
    this.#planFlush();
    return entry;
  }

  #planFlush(): void {
    if (this.#isFlushPlanned) return;
    this.#isFlushPlanned = true;
    setTimeout(async () => {
      await this.flush().catch((error) => this.#runtime.log.warn({ error }, "Could not save the sources' counts"));
      this.#isFlushPlanned = false;
      if (this.#entries.size > 0) this.#planFlush();
    }, flushDelayMs).unref();
  }
}

/** `jsonb` refuses a NUL and half of a surrogate pair. */
function storable(text: string): string {
  return text.slice(0, maxDetailLength).replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}
