import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Attempt, attemptSchema, latestAttempts } from "../attempts/attempt.ts";
import { onlyRow, type Sql } from "../db/database.ts";
import { readCircumstances } from "../deliveries/circumstances.ts";
import { whatHappensNext } from "../deliveries/next.ts";
import { findEndpointRow } from "../endpoints/lock.ts";
import { findEventType } from "../event-types/read.ts";
import { seesInternal } from "../event-types/visibility.ts";
import { deliveryIdFor, idSchema } from "../ids.ts";
import { eventTypeSchema, tenantIdSchema } from "../input.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { type Context, operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { enqueue } from "../queue/enqueue.ts";
import { lockTenants } from "../queue/locks.ts";
import { loadRouting, planDeliveries, readRoutable } from "../routing/plan.ts";
import { checkDataLimits } from "./new-event.ts";

const defaultType = "webhooks.test";
const defaultData = '{"message":"This is a test event from Hookwell."}';
const pollMs = 50;

/** How long a worker may take to pick the test up, on top of the endpoint's timeout. */
const pickUpSeconds = 10;

const inputSchema = z.strictObject({
  tenantId: tenantIdSchema,
  endpointId: idSchema("ep"),
  type: eventTypeSchema.default(defaultType),
  data: rawJsonSchema.optional().describe("By default, the example that the catalogue has for the type."),
});

const resultSchema = z.object({
  eventId: z.string(),
  deliveryId: z.string(),
  outcome: z
    .enum(["succeeded", "failed", "waiting"])
    .describe("A test that is `waiting` is still sent when it can be."),
  message: z.string(),
  attempt: attemptSchema.nullable(),
});

export const sendTestEvent = operation({
  name: "endpoint.test",
  summary: "Send a test event to an endpoint and wait for the result",
  permission: "webhooks.manage",
  atomic: false,
  input: inputSchema,
  output: resultSchema,
  async run({ db, atomically }, input) {
    const { timeoutSeconds, ...ids } = await atomically((context) => addTestDelivery(context, input));
    return { ...ids, ...(await awaitResult(db.sql, ids.deliveryId, timeoutSeconds + pickUpSeconds)) };
  },
});

async function addTestDelivery(context: Context, input: z.output<typeof inputSchema>) {
  const { db, audit, principal } = context;
  const { sql } = db;
  const { tenantId, endpointId, type } = input;
  const data = await chooseData(context, input);
  checkDataLimits(data);
  await lockTenants(sql, [tenantId]);
  const { number, timeoutSeconds } = await findEndpointRow(db, input);
  if (principal.isPortal) await checkPortalAllowance(context, tenantId);
  const routing = await loadRouting(sql, [tenantId], { isStrict: false });
  if (!seesInternal(principal) && routing.catalogue.isInternal(type, tenantId, routing.catalogue.sourceNamedBy(type))) {
    throw new Problem("forbidden", "This type is reserved for a source or a process.");
  }

  const { eventId } = onlyRow(
    await sql<{ eventId: string }[]>`
      select webhooks.public_id('evt', id) as event_id
      from webhooks.append_event(${tenantId}, ${type}, ${data}, endpoint => ${endpointId}::uuid) as id`,
  );
  // The router would put it behind the tenant's other events, and hold it with the endpoint's backlog.
  await sql`delete from webhooks.outbox where tenant_id = ${tenantId} and position = (select lastval())`;

  const events = await readRoutable(sql, [eventId]);
  for await (const { deliveries } of planDeliveries(sql, { ...routing, isTest: true }, events)) {
    const unordered = deliveries.map((delivery) => ({ ...delivery, orderingKey: null }));
    await enqueue(sql, unordered, { isTest: true });
  }
  await audit({ id: endpointId, tenantId }, { eventId, type, viaPortal: principal.isPortal });
  return { eventId, deliveryId: deliveryIdFor(eventId, number), timeoutSeconds };
}

async function checkPortalAllowance({ db: { sql }, settings }: Context, tenantId: string): Promise<void> {
  const { testsPerHour } = settings.portal;
  const { count } = await sql`
    select from webhooks.audit_entry
    where tenant_id = ${tenantId} and action = 'endpoint.test' and details ? 'viaPortal'
      and created_at > webhooks.now() - interval '1 hour'`;
  if (count >= testsPerHour)
    throw new Problem("rate_limited", `The portal sends at most ${testsPerHour} tests an hour.`);
}

/** A customer chooses among the catalogue's examples, and never what is signed. */
async function chooseData(context: Context, { type, data }: z.output<typeof inputSchema>): Promise<string> {
  if (context.principal.isPortal) {
    if (data) throw new Problem("forbidden", "A test from the portal carries its type's example, and no other data.");
    if (type !== defaultType) await findEventType(context, type);
  }
  if (data) return data.text;
  const [row] = await context.db.sql<{ example: string | null }[]>`
    select example from webhooks.event_type where name = ${type}`;
  return row?.example ?? defaultData;
}

type Result = Pick<z.output<typeof resultSchema>, "outcome" | "message" | "attempt">;

async function awaitResult(sql: Sql, deliveryId: string, patienceSeconds: number): Promise<Result> {
  const started = performance.now();
  for (;;) {
    const circumstances = await readCircumstances(sql, deliveryId);
    const [attempt = null] = await latestAttempts(sql, deliveryId, 1);
    if (!circumstances) return describe(attempt);

    const { reason, message } = whatHappensNext(circumstances);
    const isHopeless = reason === "sending_paused" || reason === "no_worker";
    if (isHopeless || performance.now() - started > patienceSeconds * 1000) {
      return { outcome: "waiting", message, attempt };
    }
    await sleep(pollMs);
  }
}

function describe(attempt: Attempt | null): Result {
  return attempt?.outcome === "succeeded"
    ? { outcome: "succeeded", message: `The endpoint answered ${attempt.httpStatus}.`, attempt }
    : { outcome: "failed", message: attempt?.explanation ?? "The test was cancelled.", attempt };
}
