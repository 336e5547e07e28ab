// `npm run dump`: fills an instance through its own operations, kills its worker in mid-flight, and dumps what is left.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkInstance } from "../instance/check.ts";
import { RawJson } from "../json/raw.ts";
import * as operations from "../library/operations.ts";
import { signInWithPassword } from "../users/sign-in.ts";
import { version } from "../version.ts";
import { serveApi } from "./api.ts";
import { createAuthority } from "./certificates.ts";
import { dumped, dumpsFolder, emptyTables, pgDump } from "./dump.ts";
import { routeAll } from "./history.ts";
import { createTestInstance, eventually } from "./instance.ts";
import { startReceiver } from "./receiver.ts";
import { addEndpoint, untilStatuses } from "./traffic.ts";
import { spawnWorker } from "./worker-process.ts";

const tenantId = "acme";

/** Each endpoint is named for what becomes of its deliveries. A path of /0 is never answered. */
const endpoints = {
  delivered: { status: 204, eventTypes: ["order.*", "orders.inserted"], ordering: "key", metadata: { plan: "pro" } },
  retrying: { status: 500, retrySchedule: [3600], rateLimit: { limit: 100, periodSeconds: 1 } },
  dead: { status: 400, retrySchedule: [] },
  disabled: { status: 410 },
  paused: { status: 202, ordering: "endpoint" },
  cancelled: { status: 201 },
  "cut off": { status: 0, timeoutSeconds: 60 },
};

test(`the dump of version ${version}`, async () => {
  const hookwell = await createTestInstance({ WEBHOOKS_SECRET_KEY: dumped.masterKey, WEBHOOKS_LEASE_SECONDS: "10" });
  const call = (name, input) => hookwell.call(Reflect.get(operations, name), input);
  const receiver = await startReceiver(({ path }) => Number(path.slice(1)) || undefined);
  await checkInstance(hookwell.runtime);
  const refs = await addEndpoints(hookwell, call, receiver);
  await addAccess(hookwell, call);
  const broker = await addSources(hookwell, call, receiver);
  const publish = (fields) =>
    call("publishEvent", {
      tenantId,
      type: "order.created",
      data: new RawJson(dumped.data),
      orderingKey: "42",
      ...fields,
    });

  await publish({ idempotencyKey: "first" });
  const worker = await spawnWorker(hookwell, { WEBHOOKS_LOG_LEVEL: "silent" });
  await call("pullDeliveries", refs.pulled);
  await untilStatuses(hookwell, { delivered: 2, retrying: 2, dead_letter: 1, pending: 4 }, tenantId);
  await eventually(async () => expect(await emptyTables(hookwell)).toEqual(filledBelow));
  await call("sendTestEvent", refs.delivered);
  worker.child.kill("SIGKILL");
  await worker.exited;

  await call("updateSource", { sourceId: broker.id, active: false });
  await call("resumeEndpoint", { ...refs.cancelled, backlog: "cancel" });
  await call("bulkDeliveries", { tenantId, action: "replay", filter: { endpointId: refs.dead.endpointId } });
  const { id: eventId } = await publish({ type: "hooked", endpointId: refs.delivered.endpointId });
  // What a worker with a hook for this type announces. This process has none to run.
  await hookwell.sql`update webhooks.catalogue set hooked_types = '{hooked}', stamp = default`;
  await hookwell.sql`delete from webhooks.outbox where event_id = ${eventId}::uuid`;
  await call("replayEvent", { tenantId, eventId });
  await publish();
  await routeAll(hookwell);
  await publish();

  expect(await emptyTables(hookwell)).toEqual([]);
  const dump = await pgDump(hookwell.env.DATABASE_URL, "--no-toast-compression");
  writeFileSync(join(dumpsFolder, `${version}.sql`), portable(dump));
});

const filledBelow = ["bulk_operation", "outbox", "tally", "unshaped_delivery"];

async function addEndpoints(hookwell, call, receiver) {
  await call("createTenant", { id: tenantId, name: "Acme" });
  const credentials = {
    secret: dumped.secret,
    headers: { "X-Custom": dumped.header },
    legacySignature: { scheme: "github", secret: "a legacy secret" },
  };
  const refs = {};
  for (const [name, { status, ...fields }] of Object.entries(endpoints)) {
    const { id } = await addEndpoint(hookwell, {
      tenantId,
      name,
      url: `${receiver.url}/${status}`,
      ...credentials,
      ...fields,
    });
    refs[name] = { tenantId, endpointId: id };
  }
  const pulled = await call("createEndpoint", {
    tenantId,
    name: "pulled",
    kind: "pull",
    eventTypes: ["*"],
    timeoutSeconds: 60,
    signatureKind: "v1a",
  });
  await call("updateEndpoint", { ...refs.cancelled, tls: { ca: createAuthority().ca } });
  await call("rotateSecret", { tenantId, endpointId: pulled.id });
  for (const name of ["paused", "cancelled"]) await call("pauseEndpoint", refs[name]);

  const filter = { criteria: [{ fieldName: "z", operator: "EQUALS", values: [2] }] };
  const subscription = { ...refs.delivered, eventTypes: ["invoice.*"], filter, excludeFields: ["text"] };
  await hookwell.call(operations.createSubscription, subscription, { role: "admin", tenantId, actor: "test" });
  await call("saveEventType", { name: "order.created", version: 1, schema: { type: "object" }, example: { z: 1 } });
  return { ...refs, pulled: { tenantId, endpointId: pulled.id } };
}

async function addAccess({ runtime }, call) {
  const { email, password } = dumped;
  await call("createUser", { email, password, role: "admin" });
  await expect(signInWithPassword(runtime, "nobody@example.com", password)).rejects.toThrow("wrong");
  await call("createApiKey", { tenantId, name: "CI", role: "manage" });
  await call("createPortalLink", { tenantId });
}

async function addSources(hookwell, call, receiver) {
  await hookwell.sql`create table orders (id int primary key, note text)`;
  await call("createSource", { kind: "table", table: "orders", columns: ["id", "note"], tenant: tenantId });
  await hookwell.sql`insert into orders values (1, 'before the dump')`;

  const { id } = await call("createSource", { kind: "inbound", name: "shop", scheme: "token", secret: dumped.token });
  const send = await serveApi(hookwell.runtime);
  expect(await send(`POST /inbound/${id}`, { key: dumped.token, body: { type: "paid" } })).toMatchObject({
    status: 202,
  });

  // The receiver is no broker, so the alerts stay unpublished.
  const url = receiver.url.replace("http://", "amqp://user:password@");
  return call("createSource", { kind: "rabbitmq", name: "bus", url, exchange: "events", publishSystemEvents: true });
}

/** Without pg_dump's headings, and the lines that only newer versions of PostgreSQL understand. */
function portable(dump) {
  return dump.replace(/^(--\n(-- .*\n)+--\n+|\\(un)?restrict .*\n|SET transaction_timeout .*\n)/gm, "");
}
