import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createApiKey } from "../api-keys/create.ts";
import { listAttempts, listDeliveryAttempts } from "../attempts/list.ts";
import { bulkDeliveries } from "../bulk/start.ts";
import { transaction } from "../db/database.ts";
import { listDeliveries } from "../deliveries/read.ts";
import { createEndpoint } from "../endpoints/create.ts";
import { pauseEndpoint } from "../endpoints/pause.ts";
import { saveEventType } from "../event-types/save.ts";
import { publishEvent } from "../events/publish.ts";
import { packageRoot } from "../package-root.ts";
import { createPortalLink } from "../portal/links.ts";
import { listSecrets } from "../secrets/read.ts";
import { createSource } from "../sources/save.ts";
import { createSubscription } from "../subscriptions/create.ts";
import { accessTable } from "../testing/access-table.ts";
import { createTestInstance } from "../testing/instance.ts";
import { addReceiver, untilIdle } from "../testing/traffic.ts";
import { portalOperations } from "./portal.ts";
import { roles } from "./principal.ts";

/** From the source tree, so that an operation with no route is found too. */
async function findOperations() {
  const files = ["app", "lib", "worker"]
    .flatMap((root) =>
      readdirSync(join(packageRoot, root), { recursive: true }).map((file) => join(packageRoot, root, file)),
    )
    .filter(
      (file) =>
        /(?<!\.test)\.ts$/.test(file) &&
        /= operation\(|^export const \w+: Operation</m.test(readFileSync(file, "utf8")),
    );
  const modules = await Promise.all(files.map((file) => import(file)));
  return modules.flatMap(Object.values).filter((value) => value?.permission && value.call);
}

const operations = await findOperations();

const principals = [
  ...roles.map((role) => ({ actor: `instance ${role}`, role, tenantId: null })),
  ...roles.map((role) => ({ actor: `tenant ${role}`, role, tenantId: "acme" })),
  ...["view", "manage"].map((role) => ({ actor: `portal ${role}`, role, tenantId: "acme", isPortal: true })),
];

function mayCall({ role, tenantId, isPortal }, [forStaff, forPortal]) {
  const needed = isPortal ? forPortal : tenantId ? forStaff : forStaff.replace("instance ", "");
  return roles.slice(0, roles.indexOf(role) + 1).includes(needed);
}

/** As against a filter, which finds nothing when it is given another tenant's id. */
function namesOneRecord({ input: schema }, input) {
  const isRequiredId = (field) => /(?<!tenant)Id$/.test(field) && !schema.shape[field].safeParse(undefined).success;
  return schema.safeParse(input).success && Object.keys(input).some(isRequiredId);
}

/** One of everything. Every text holds the tenant's id, so that it shows wherever it leaks. */
async function addRecords(hookwell, tenantId) {
  const { call, sql } = hookwell;
  const respond = ({ body }, response) => void response.writeHead(500).end(`${tenantId} ${body}`);
  const { ref } = await addReceiver(hookwell, {
    tenantId,
    name: tenantId,
    respond,
    retrySchedule: [],
    eventTypes: undefined,
  });
  await call(createSubscription, {
    ...ref,
    eventTypes: ["order.*", "process.payroll.completed"],
    excludeFields: ["margin"],
  });
  const { id: subscriptionId } = await call(createSubscription, { ...ref, eventTypes: [`${tenantId}.only`] });
  async function deliver(type) {
    const data = { by: tenantId, margin: "shaped-away" };
    const [{ eventId }] =
      await sql`select webhooks.emit(${type}, ${JSON.stringify(data)}::text, ${tenantId}) as event_id`;
    await untilIdle(hookwell);
    return { eventId, deliveryId: (await call(listDeliveries, { eventId })).data[0].id };
  }
  const failed = await deliver("order.created");
  const internal = await deliver("process.payroll.completed");
  await call(pauseEndpoint, ref);
  const { deliveryId: waitingId } = await deliver("order.created");
  await call(publishEvent, { tenantId, type: `${tenantId}.seen`, data: {} });
  await call(createPortalLink, { tenantId });
  const source = {
    kind: "inbound",
    name: `from_${tenantId}`,
    tenant: tenantId,
    scheme: "token",
    secret: "s".repeat(32),
  };
  const [{ userId }] = await sql`
    insert into webhooks.console_user (email, role, tenant_id) values (${`${tenantId}@example.com`}, 'view', ${tenantId})
    returning webhooks.public_id('usr', id) as user_id`;
  return {
    ...ref,
    ...failed,
    internal,
    waitingId,
    subscriptionId,
    userId,
    pullEndpointId: (await call(createEndpoint, { tenantId, kind: "pull" })).id,
    secretId: (await call(listSecrets, ref)).data[0].id,
    keyId: (await call(createApiKey, { tenantId, name: tenantId, role: "view" })).id,
    sourceId: (await call(createSource, source)).id,
  };
}

async function setUp() {
  const hookwell = await createTestInstance();
  await hookwell.call(saveEventType, { name: "order.created" });
  const worker = await hookwell.startWorker();
  const [own, other] = [await addRecords(hookwell, "acme"), await addRecords(hookwell, "rival")];
  await untilIdle(hookwell);
  await worker.stop();
  for (const records of [own, other]) {
    const bulk = { tenantId: records.tenantId, action: "replay", filter: {} };
    records.operationId = (await hookwell.call(bulkDeliveries, bulk)).id;
  }
  return { hookwell, own, other };
}

/** Calls an operation in a transaction that is rolled back, and says what came of it. */
async function createTrier({ runtime, sql }) {
  const tables = await sql`
    select table_name from information_schema.columns where table_schema = 'webhooks' and column_name = 'tenant_id'`;
  const rows = tables.map(({ tableName }) => `select t::text from webhooks.${tableName} t where tenant_id = 'rival'`);
  const readRival = async (sql) => JSON.stringify(await sql.unsafe(`${rows.join(" union all ")} order by 1`));
  const before = await readRival(sql);

  return (operation, principal, input) =>
    transaction(runtime.db, async (db) => {
      db.sql.begin = (_, run) => db.sql.savepoint(run);
      const { outcome, shown } = await operation.call({ ...runtime, db }, principal, input).then(
        (output) => ({ outcome: "ok", shown: JSON.stringify(output) ?? "" }),
        (error) => ({ outcome: error.code ?? error.message, shown: error.message }),
      );
      throw { outcome, shown, changedRival: outcome !== "forbidden" && (await readRival(db.sql)) !== before };
    }).catch((trial) => trial);
}

test("every operation has a row in the table, and the portal's list names no other", () => {
  const names = [...new Set(operations.map(({ name }) => name))].sort();
  expect(Object.keys(accessTable).sort()).toEqual(names);
  expect(names).toEqual(expect.arrayContaining(Object.keys(portalOperations)));
});

test("every operation keeps every principal to its role and its tenant", { timeout: 240_000 }, async () => {
  const { hookwell, own, other } = await setUp();
  const attempt = await createTrier(hookwell);
  const { internal: _, ...rivalIds } = other;
  const hiddenFromTenant = [...Object.values(rivalIds), ...Object.values(own.internal)];
  const targets = {
    "its own": own,
    "another tenant's": other,
    "another tenant's ids under its own": { ...other, tenantId: own.tenantId },
    "another tenant's ids under none": { ...other, tenantId: undefined },
    "its own internal event": { ...own, ...own.internal },
  };

  for (const operation of operations) {
    const row = accessTable[operation.name];
    const [, , inputFor, whenGranted = "ok"] = row;
    for (const principal of principals) {
      const tried = new Set();
      for (const [target, records] of Object.entries(targets).slice(0, principal.tenantId ? undefined : 2)) {
        const input = inputFor(records);
        const given = JSON.stringify(input);
        if (tried.has(given)) continue;
        tried.add(given);

        const label = `${operation.name} as ${principal.actor} on ${target}`;
        const { outcome, shown, changedRival } = await attempt(operation, principal, input);
        if (!mayCall(principal, row)) expect.soft(outcome, label).toBe("forbidden");
        else if (!principal.tenantId || records === own) expect.soft(outcome, `${label}: ${shown}`).toBe(whenGranted);
        else if (records === other || namesOneRecord(operation, input)) expect.soft(outcome, label).toBe("not_found");
        if (!principal.tenantId) continue;

        const hidden = principal.isPortal ? [...hiddenFromTenant, "shaped-away"] : hiddenFromTenant;
        const leaked = hidden.filter((text) => shown.includes(text) && !given.includes(text));
        expect.soft({ leaked, changedRival }, label).toEqual({ leaked: [], changedRival: false });
      }
    }
  }
});

test("a reply that may quote personal data is hidden from the view role", async () => {
  const { hookwell, own } = await setUp();
  await hookwell.call(saveEventType, { name: "order.created", personalData: true });
  for (const principal of principals.filter(({ tenantId }) => tenantId)) {
    const { data } = await hookwell.call(listDeliveryAttempts, { deliveryId: own.deliveryId }, principal);
    expect(data[0].responseExcerpt === null, principal.actor).toBe(principal.role === "view");
    if (!principal.isPortal) expect((await hookwell.call(listAttempts, {}, principal)).data).toEqual(data);
  }
});
