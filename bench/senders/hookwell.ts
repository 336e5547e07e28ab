import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Principal } from "../../lib/access/principal.ts";
import { onlyRow, type Sql } from "../../lib/db/database.ts";
import { migrate } from "../../lib/db/migrate.ts";
import { createEndpoint } from "../../lib/endpoints/create.ts";
import { firstIdAt } from "../../lib/ids.ts";
import { packageRoot } from "../../lib/package-root.ts";
import { createRuntime, type Runtime } from "../../lib/runtime.ts";
import { readSettings } from "../../lib/settings.ts";
import { createSubscription } from "../../lib/subscriptions/create.ts";
import { createTenant } from "../../lib/tenants/create.ts";
import { concurrently } from "../harness/concurrently.ts";
import { startCommand } from "../harness/programs.ts";
import type { ReceiverAddress } from "../harness/reception.ts";
import { type Stage, until } from "../harness/stage.ts";
import { eventType, shaping, targetsOf, type Workload } from "../traffic/workload.ts";
import { eventRows, type Sender, type StartSender } from "./sender.ts";

export const admin: Principal = { role: "admin", tenantId: null, actor: "instance admin" };
const setUpsAtOnce = 8;

/** The same for every run, so that a copy of a template can be opened. */
const keys = {
  WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
  WEBHOOKS_ADMIN_API_KEY: randomBytes(24).toString("hex"),
};

/** The only settings that Hookwell is given, unless a scenario says otherwise. */
function variablesOf({ databaseUrl }: Stage) {
  return { DATABASE_URL: databaseUrl, ...keys };
}

type Variables = ReturnType<typeof variablesOf>;

export async function installHookwell(stage: Stage): Promise<Variables> {
  await migrate(stage.databaseUrl);
  return variablesOf(stage);
}

/** For calling operations in this process. */
export function openRuntime(stage: Stage): Runtime {
  const runtime = createRuntime(readSettings(variablesOf(stage)));
  stage.defer(runtime.close);
  return runtime;
}

export async function startHookwellWeb(stage: Stage, variables: Variables, port: number): Promise<number> {
  // `hookwell web` serves the console too, which most scenarios do not need built.
  execFileSync(process.execPath, ["scripts/ensure.js", "console"], { cwd: packageRoot, stdio: "inherit" });
  const pid = startCommand(stage, "web", { ...variables, PORT: String(port) });
  const isReady = async () => (await fetch(`http://127.0.0.1:${port}/api/v1/ready`)).ok;
  await until("the API to start", () => isReady().catch(() => false), { everyMs: 100 });
  return pid;
}

export async function setUpWorkloads(stage: Stage, receiver: ReceiverAddress, workloads: Workload[]): Promise<void> {
  const runtime = openRuntime(stage);
  for (const workload of workloads) await createEndpoints(runtime, receiver, workload);
  await runtime.close();
}

/** Returns its process id once it has registered. */
export async function addWorker(stage: Stage, settings: Record<string, string> = {}): Promise<number> {
  const countWorkers = async () => (await stage.sql`select from webhooks.worker`).length;
  const before = await countWorkers();
  const pid = startCommand(stage, "worker", { ...variablesOf(stage), ...settings });
  await until("the worker to start", async () => (await countWorkers()) > before);
  return pid;
}

/** Installs Hookwell, creates the workloads' endpoints, and starts a worker. */
export async function startHookwellWorker(
  stage: Stage,
  receiver: ReceiverAddress,
  workloads: Workload[],
  settings?: Record<string, string>,
) {
  const variables = await installHookwell(stage);
  await setUpWorkloads(stage, receiver, workloads);
  return { pid: await addWorker(stage, settings), variables };
}

export function hookwellWith({ variables }: { variables?: Record<string, string> }): StartSender {
  return async (stage, receiver, workloads) => {
    const firstId = firstIdAt("dlv", new Date());
    const { pid } = await startHookwellWorker(stage, receiver, workloads, variables);
    return senderOn(stage.sql, pid, firstId);
  };
}

export const startHookwell = hookwellWith({});

/** Deliveries before `firstId` are a template's history. */
function senderOn(sql: Sql, pid: number, firstId: string): Sender {
  return {
    pid,
    async publish(connection, events) {
      const rows = await connection<{ id: string }[]>`
        select webhooks.emit(${eventType}::text, data, tenant, ordering_key => ordering_key) as id
        from ${eventRows(connection, events)}`;
      return rows.map(({ id }) => id);
    },
    isSettled: async () =>
      (await sql`select where exists (table webhooks.queue) or exists (table webhooks.outbox)`).length === 0,
    async countDelivered() {
      const rows = await sql<{ count: number }[]>`
        select count(*)::int from webhooks.delivery
        join webhooks.delivery_attempt attempt on attempt.delivery_id = delivery.id
        where status = 'delivered' and outcome = 'succeeded' and id >= ${firstId}::uuid and delivery_id >= ${firstId}::uuid`;
      return onlyRow(rows).count;
    },
  };
}

const filteredAndShaped = {
  filter: {
    criteria: [
      { fieldName: "total", operator: "GREATER_THAN_OR_EQUALS", values: [shaping.minTotal] },
      { fieldName: "status", operator: "IN", values: shaping.statuses },
    ],
  },
  excludeFields: [`customer.${shaping.hiddenCustomerField}`],
};

async function createEndpoints(runtime: Runtime, { origin, ca }: ReceiverAddress, workload: Workload): Promise<void> {
  const targets = targetsOf(workload, origin);
  const tenantIds = [...new Set(targets.map(({ tenant }) => tenant))];
  await concurrently(tenantIds, setUpsAtOnce, (id) => createTenant.call(runtime, admin, { id }));

  await concurrently(targets, setUpsAtOnce, async ({ tenant: tenantId, url, secret }) => {
    const { id: endpointId } = await createEndpoint.call(runtime, admin, {
      tenantId,
      url,
      secret,
      internalAllowlist: ["127.0.0.1"],
      ordering: workload.orderingKeys ? "key" : "none",
      ...(ca && { tls: { ca } }),
      ...workload.limits,
    });
    await createSubscription.call(runtime, admin, {
      tenantId,
      endpointId,
      eventTypes: [workload.subscribesTo ?? eventType],
      ...(workload.filteredAndShaped && filteredAndShaped),
    });
  });
}
