import { expect } from "@playwright/test";
import { createEndpoint } from "../../lib/endpoints/create.ts";
import { publishEvent } from "../../lib/events/publish.ts";
import { foldTallies } from "../../lib/stats/fold.ts";
import { ensureFirstUser } from "../../lib/users/bootstrap.ts";
import { createUser } from "../../lib/users/manage.ts";
import { startWorker } from "../../worker/worker.ts";
import { serveOnLoopback } from "./loopback.ts";
import { firstAdmin } from "./stack.ts";

const instanceAdmin = { role: "admin", tenantId: null, actor: "test" };

/** Lends `use` the stack as a new install, with the real engine running. */
export async function withInstance({ runtime, oidc }, use) {
  const { sql } = runtime.db;
  const call = (operation, input = {}) => operation.call(runtime, instanceAdmin, input);
  const receivers = [];
  let worker;

  const hookwell = {
    runtime,
    sql,
    oidc,
    call,

    async startWorker() {
      worker = await startWorker(runtime, { shutdownGraceMs: 100 });
    },

    async stopWorker() {
      await worker?.stop();
      worker = undefined;
    },

    /** Puts the database's clock this far from real time. Go back first, then forward to 0, to make history. */
    setClock: (seconds) =>
      sql.unsafe(`
        create or replace function webhooks.clock_offset() returns interval
        language sql stable parallel safe return interval '${seconds} seconds'`),

    addTenant: (id, name = null) => sql`
      insert into webhooks.tenant (id, name) values (${id}, ${name}) on conflict do nothing`,

    async addUser({ role, tenantId, email = `${role}@${tenantId ?? "staff"}.example` }) {
      if (tenantId) await hookwell.addTenant(tenantId);
      const { password } = firstAdmin;
      return { ...(await call(createUser, { email, role, tenantId, password })), password };
    },

    /** A receiver and its endpoint. `respond(request, response)` returns a status; replace it to change its mind. */
    async addReceiver({ respond = () => 204, tenantId = "default", ...fields } = {}) {
      const receiver = await serveOnLoopback((request, response) => {
        receiver.requests.push(request);
        return receiver.respond(request, response);
      });
      receivers.push(Object.assign(receiver, { respond, requests: [] }));
      await hookwell.addTenant(tenantId);
      const defaults = { url: `${receiver.url}/hook`, internalAllowlist: ["127.0.0.1"], eventTypes: ["*"] };
      const endpoint = await call(createEndpoint, { tenantId, ...defaults, ...fields });
      return Object.assign(receiver, { endpoint, ref: { tenantId, endpointId: endpoint.id } });
    },

    publish: (event) => call(publishEvent, { tenantId: "default", type: "order.created", data: { id: 42 }, ...event }),

    /** Waits until nothing is due or in flight, and the statistics have caught up. */
    async settle() {
      const work = () => sql`
        select from webhooks.outbox
        union all select from webhooks.lane where worker_id is not null or due_at <= webhooks.now()`;
      await expect.poll(work, { intervals: [25] }).toHaveLength(0);
      await expect.poll(() => foldTallies(runtime.db).then(() => sql`select from webhooks.tally`)).toHaveLength(0);
    },
  };

  await hookwell.setClock(0);
  await emptyTables(sql);
  await ensureFirstUser(runtime);
  await hookwell.startWorker();
  await use(hookwell);
  await hookwell.stopWorker();
  for (const receiver of receivers) receiver.close();
}

/** Not `truncate`, which could deadlock with a request that the last test's page left behind. */
function emptyTables(sql) {
  return sql.begin(async (tx) => {
    await tx`set local session_replication_role = replica`;
    const tables = await tx`
      select tablename from pg_tables
      where schemaname = 'webhooks' and tablename not in ('migration', 'instance', 'catalogue', 'tenant')`;
    for (const { tablename } of tables) await tx`delete from webhooks.${tx(tablename)}`;
    await tx`delete from webhooks.tenant where id not in ('default', 'system')`;
    await tx`update webhooks.instance set sending_paused_at = null`;
    await tx`update webhooks.catalogue set stamp = default`;
  });
}
