import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { operation } from "../operation.ts";
import { sourceRef } from "../sources/fields.ts";
import { findSourceRow } from "../sources/find.ts";
import { rejectionReasons, rejectionSchema } from "./tally.ts";
import { isLive } from "./tenant.ts";

const hoursKept = 30 * 24;
const rejectionsShown = 50;

export const countsSchema = z.object({
  accepted: z.int(),
  duplicate: z.int(),
  skipped: z.int().describe("Events that this instance had published itself."),
  rejected: z.int(),
  rejectedByReason: z.partialRecord(z.enum(rejectionReasons), z.int()),
});

export async function countActivity(sql: Sql, sourceId: string, hours = 24): Promise<z.output<typeof countsSchema>> {
  const rows = await sql<{ outcome: string; count: number }[]>`
    select outcome, sum(count)::float8 as count from webhooks.source_activity
    where source_id = ${sourceId} and hour > webhooks.now() - make_interval(hours => ${hours}::int + 1)
    group by outcome`;
  const byOutcome = Object.fromEntries(rows.map(({ outcome, count }) => [outcome, count]));
  const { accepted = 0, duplicate = 0, skipped = 0, ...rejectedByReason } = byOutcome;
  const rejected = Object.values(rejectedByReason).reduce((sum, count) => sum + count, 0);
  return { accepted, duplicate, skipped, rejected, rejectedByReason };
}

export const getSourceActivity = operation({
  name: "source.activity",
  summary: "Count what an inbound URL or a broker's consumer took and rejected, with a sample of the rejections",
  permission: "webhooks.admin",
  instanceOnly: true,
  atomic: false,
  input: sourceRef.extend({
    hours: z.int().min(1).max(hoursKept).default(24).describe("How far back to go, to the start of that hour."),
  }),
  output: z.object({ counts: countsSchema, rejections: z.array(rejectionSchema).describe("Newest first.") }),
  async run({ db }, { sourceId, hours }) {
    await findSourceRow(db, sourceId);
    const samples = await db.sql<{ sample: z.output<typeof rejectionSchema> }[]>`
      select sample from webhooks.source_activity, jsonb_array_elements(samples) as sample
      where source_id = ${sourceId} and hour > webhooks.now() - make_interval(hours => ${hours}::int + 1)
      order by sample ->> 'at' desc limit ${rejectionsShown}`;
    return { counts: await countActivity(db.sql, sourceId, hours), rejections: samples.map(({ sample }) => sample) };
  },
});

/** Deletes old activity, and all that is left of the sources that were removed or whose tenant was. */
export async function cleanUpAfterIngesting(sql: Sql): Promise<void> {
  const isOrphan = () => sql`source_id in (select id from webhooks.source where not (${isLive(sql)}))`;
  await sql`
    delete from webhooks.source_activity
    where hour < webhooks.now() - make_interval(hours => ${hoursKept + 1}::int) or ${isOrphan()}`;
  await sql`delete from webhooks.broker_outbox where ${isOrphan()}`;
  await sql`delete from webhooks.broker_link where ${isOrphan()}`;
  await sql`
    update webhooks.source set encrypted_secrets = null where encrypted_secrets is not null and not (${isLive(sql)})`;
}
