import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Principal } from "../../lib/access/principal.ts";
import { onlyRow } from "../../lib/db/database.ts";
import { migrate } from "../../lib/db/migrate.ts";
import { createEndpoint } from "../../lib/endpoints/create.ts";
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
import { eventRows, type StartSender } from "./sender.ts";

const admin: Principal = { role: "admin", tenantId: null, actor: "bench" };
const setUpsAtOnce = 8;

/** Migrates the stage's database, and returns the only settings that Hookwell is given. */
export async function installHookwell({ databaseUrl }: Stage) {
  await migrate(databaseUrl);
  return {
    DATABASE_URL: databaseUrl,
    WEBHOOKS_SECRET_KEY: randomBytes(32).toString("base64"),
    WEBHOOKS_ADMIN_API_KEY: randomBytes(24).toString("hex"),
  };
}

type Variables = Awaited<ReturnType<typeof installHookwell>>;

export async function startHookwellWeb(stage: Stage, variables: Variables, port: number): Promise<number> {
  // `hookwell web` serves the console too, which most scenarios do not need built.
  execFileSync(process.execPath, ["scripts/ensure.js", "console"], { cwd: packageRoot, stdio: "inherit" });
  const pid = startCommand(stage, "web", { ...variables, PORT: String(port) });
  const isReady = async () => (await fetch(`http://127.0.0.1:${port}/api/v1/ready`)).ok;
  await until("the API to start", () => isReady().catch(() => false), { everyMs: 100 });
  return pid;
}

/** Installs Hookwell, creates the workloads' endpoints, and starts a worker. */
export async function startHookwellWorker(stage: Stage, receiver: ReceiverAddress, workloads: Workload[]) {
  const variables = await installHookwell(stage);
  const runtime = createRuntime(readSettings(variables));
  try {
    for (const workload of workloads) await createEndpoints(runtime, receiver, workload);
  } finally {
    await runtime.close();
  }
  const pid = startCommand(stage, "worker", variables);
  await until("the worker to start", async () => (await stage.sql`select from webhooks.worker`).length > 0);
  return { pid, variables };
}

export const startHookwell: StartSender = async (stage, receiver, workloads) => {
  const { sql } = stage;
  const { pid } = await startHookwellWorker(stage, receiver, workloads);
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
        where status = 'delivered' and outcome = 'succeeded'`;
      return onlyRow(rows).count;
    },
  };
};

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
      eventTypes: [eventType],
      ...(workload.filteredAndShaped && filteredAndShaped),
    });
  });
}
