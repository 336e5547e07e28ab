import { sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, onlyRow } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { instance } from "../db/schema/tenancy.ts";
import { operation } from "../operation.ts";
import { wakeLanes } from "../queue/locks.ts";
import { discountHeldTime } from "../queue/restart.ts";

const sendingSchema = z.object({ paused: z.boolean(), pausedAt: z.iso.datetime().nullable() }).meta({ id: "Sending" });

const theInstance = { id: null, tenantId: null };

function toSending({ sendingPausedAt }: Pick<typeof instance.$inferSelect, "sendingPausedAt">) {
  return { paused: sendingPausedAt !== null, pausedAt: sendingPausedAt?.toISOString() ?? null };
}

export const getSending = operation({
  name: "sending.get",
  summary: "Tell whether all sending is paused",
  permission: "webhooks.view",
  input: z.strictObject({}),
  output: sendingSchema,
  run: async ({ db }) => toSending(onlyRow(await db.select().from(instance))),
});

export const pauseSending = operation({
  name: "sending.pause",
  summary: "Hold every delivery of every tenant",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.strictObject({}),
  output: sendingSchema,
  async run({ db, audit }) {
    const sendingPausedAt = sql`coalesce(${instance.sendingPausedAt}, ${now})`;
    const row = onlyRow(await db.update(instance).set({ sendingPausedAt }).returning());
    await audit(theInstance);
    return toSending(row);
  },
});

export const resumeSending = operation({
  name: "sending.resume",
  summary: "Send again after a pause of all sending",
  permission: "webhooks.admin",
  instanceOnly: true,
  atomic: false,
  input: z.strictObject({}),
  output: sendingSchema,
  async run({ atomically }) {
    await atomically(async ({ db, audit }) => {
      const { sendingPausedAt } = onlyRow(await db.select().from(instance).for("no key update"));
      const endpointIds = await wakeLanesWithWork(db);
      if (sendingPausedAt) await discountHeldTime(db.sql, endpointIds, sendingPausedAt);
      await db.update(instance).set({ sendingPausedAt: null });
      await audit(theInstance);
    });
    // A lane that got its first delivery during that transaction was put to sleep by a worker that still saw the pause.
    await atomically(({ db }) => wakeLanesWithWork(db));
    return toSending({ sendingPausedAt: null });
  },
});

async function wakeLanesWithWork(db: Database): Promise<string[]> {
  const lanes = await db.sql<{ id: string }[]>`
    select webhooks.public_id('ep', endpoint_id) as id from webhooks.lane
    where (select true from webhooks.queue where queue.endpoint_id = lane.endpoint_id limit 1)`;
  const endpointIds = lanes.map(({ id }) => id);
  await wakeLanes(db.sql, endpointIds);
  return endpointIds;
}
