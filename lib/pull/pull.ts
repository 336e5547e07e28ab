import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Database, type Sql, transaction } from "../db/database.ts";
import { endpointRef, findEndpointRow } from "../endpoints/lock.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { wakeLanes } from "../queue/locks.ts";

const firstPauseMs = 10;
const longestPauseMs = 200;

/** A consumer that vanishes leaves its credit behind for no longer than this. */
const creditSeconds = 2;

const messageSchema = z
  .object({
    deliveryId: z.string(),
    attempt: z.int(),
    headers: z.record(z.string(), z.string()).describe("What an HTTP receiver would get, the signature included."),
    body: z.string().describe("The exact text that was signed."),
  })
  .meta({ id: "PulledMessage" });

export type PulledMessage = z.output<typeof messageSchema>;

export const pullDeliveries = operation({
  name: "endpoint.pull",
  summary: "Wait for a pull endpoint's next deliveries",
  permission: "webhooks.manage",
  atomic: false,
  input: endpointRef.extend({
    limit: z.int().min(1).max(100).default(10),
    waitSeconds: z.int().min(1).max(25).default(20).describe("How long to wait when nothing is due."),
  }),
  output: z.object({ data: z.array(messageSchema) }),
  async run({ db, request }, { limit, waitSeconds, ...ref }) {
    const { id, kind } = await findEndpointRow(db, ref);
    if (kind !== "pull") throw new Problem("invalid_state", 'Only an endpoint of kind "pull" can be pulled from.');

    const deadline = performance.now() + waitSeconds * 1000;
    for (let pause = firstPauseMs; ; pause = Math.min(pause * 2, longestPauseMs)) {
      const isGone = request?.signal.aborted;
      const messages = isGone ? [] : await takeMessages(db.sql, id, limit);
      if (isGone || messages.length > 0 || performance.now() >= deadline) {
        await grantCredit(db, id, 0);
        return { data: messages };
      }
      if (!(await hasCredit(db.sql, id))) {
        // Ends the wait if the endpoint was deleted meanwhile.
        await findEndpointRow(db, ref);
        await grantCredit(db, id, limit);
      }
      await sleep(pause);
    }
  },
});

async function takeMessages(sql: Sql, endpointId: string, limit: number): Promise<PulledMessage[]> {
  const rows = await sql<PulledMessage[]>`
    with taken as (
      update webhooks.pull_message
      set taken_at = now(),
        expires_at = now() + make_interval(secs => (select timeout_seconds from webhooks.endpoint where id = ${endpointId}))
      where (delivery_id, number) in (
        select delivery_id, number from webhooks.pull_message
        where endpoint_id = ${endpointId} and taken_at is null and expires_at > now()
        order by delivery_id limit ${limit} for update skip locked)
      returning delivery_id, number, headers, body
    )
    select webhooks.public_id('dlv', delivery_id) as delivery_id, number as attempt, headers, body
    from taken order by delivery_id`;
  return [...rows];
}

async function hasCredit(sql: Sql, endpointId: string): Promise<boolean> {
  const { count } = await sql`
    select from webhooks.lane
    where endpoint_id = ${endpointId} and (pace #> '{credit,count}')::int > 0
      and to_timestamp((pace #> '{credit,until}')::float8 / 1000) > webhooks.now() + interval '500 milliseconds'`;
  return count > 0;
}

/** Tells the worker how many attempts a consumer is waiting for, so that none is made while nobody listens. */
function grantCredit(db: Database, endpointId: string, count: number): Promise<void> {
  return transaction(db, async ({ sql }) => {
    if (count > 0) await wakeLanes(sql, [endpointId]);
    await sql`
      update webhooks.lane set pace = coalesce(pace, '{}') || jsonb_build_object('credit', jsonb_build_object(
        'count', ${count}::int, 'until', round(extract(epoch from webhooks.now()) + ${creditSeconds}::int, 3) * 1000))
      where endpoint_id = ${endpointId}`;
  });
}
