import { createHmac } from "node:crypto";
import type { TransactionSql } from "postgres";
import { createWebhooks } from "../../lib/index.ts";
import type { Publication } from "./checker/evidence.ts";
import { kinds } from "./receivers.ts";
import type { Stack } from "./stack/stack.ts";
import { until } from "./stack/until.ts";

export type Draft = Pick<Publication, "serial" | "tenant" | "orderingKey">;

export interface Door {
  /** How many events one call may take. They are of one tenant, and are published all or none. */
  maxEvents: number;
  canRollBack?: boolean;
  takesOrderingKey: boolean;
  /** Resolves on an acknowledgement, with the ids if the door tells them, and rejects without one. */
  publish(drafts: [Draft, ...Draft[]], beforeCommit: () => Promise<void>): Promise<string[]>;
}

const type = "chaos.happened";
const padding = "x".repeat(100);
const inboundSecret = "a secret that the sender shares";
const dataOf = ({ serial }: Draft) => ({ serial, padding });
const eventOf = (draft: Draft) => ({ type, data: dataOf(draft), orderingKey: draft.orderingKey });

export async function openDoors(stack: Stack): Promise<Record<string, Door>> {
  const { sql, api, send } = stack;
  const webhooks = createWebhooks();

  function inTransaction(write: (tx: TransactionSql, drafts: Draft[]) => Promise<string[]>) {
    const publish: Door["publish"] = (drafts, beforeCommit) =>
      sql.begin(async (tx) => {
        // These events are born long expired, so that retention races with their routing and delivery.
        if (drafts[0].tenant === "expiring") await tx`set local chaos.clock_offset = '-500 days'`;
        const ids = await write(tx, drafts);
        await beforeCommit();
        return ids;
      });
    return { maxEvents: 40, canRollBack: true, takesOrderingKey: true, publish };
  }

  await sql`create table public.thing (serial integer primary key, tenant text, padding text)`;
  const table = { table: "thing", columns: ["serial", "padding"], tenantColumn: "tenant" };
  const inboundPaths = new Map<string, string>();
  await api("POST", "/sources", { kind: "table", ...table, published: true });
  for (const tenant of Object.keys(kinds)) {
    const source = { name: tenant, tenant, scheme: "github", secret: inboundSecret };
    const { url } = await api("POST", "/sources", { kind: "inbound", ...source, published: true });
    inboundPaths.set(tenant, new URL(url).pathname);
  }

  return {
    // With no key, a publisher cannot ask again, and the event must be stored once at most.
    REST: {
      maxEvents: 1,
      takesOrderingKey: true,
      publish: async ([draft]) => [(await api("POST", `/tenants/${draft.tenant}/events`, eventOf(draft))).id],
    },
    "REST with a key": {
      maxEvents: 1,
      takesOrderingKey: true,
      async publish([draft]) {
        const event = { ...eventOf(draft), idempotencyKey: `${draft.serial}` };
        return [(await until("a publish", () => api("POST", `/tenants/${draft.tenant}/events`, event))).id];
      },
    },
    "REST batch": {
      maxEvents: 60,
      takesOrderingKey: true,
      async publish(drafts) {
        const events = drafts.map((draft) => ({ ...eventOf(draft), idempotencyKey: `${draft.serial}` }));
        const path = `/tenants/${drafts[0].tenant}/events/batch`;
        const { data } = await until("a batch", () => api("POST", path, { events }));
        return data.map(({ id }: { id: string }) => id);
      },
    },
    library: inTransaction(async (tx, drafts) => {
      const fire = (draft: Draft) =>
        webhooks.fire(type, dataOf(draft), { tx, tenant: draft.tenant, orderingKey: draft.orderingKey });
      return (await Promise.all(drafts.map(fire))).map(({ id }) => id);
    }),
    SQL: inTransaction(async (tx, drafts) => {
      const rows = await tx`
        select webhooks.emit(${type}, data, tenant, ordering_key => "orderingKey") as id
        from json_to_recordset(${tx.json(drafts.map((draft) => ({ ...draft, data: dataOf(draft) })))}::json)
          as draft (data json, tenant text, "orderingKey" text)`;
      return rows.map(({ id }) => id);
    }),
    table: {
      ...inTransaction(async (tx, drafts) => {
        await tx`insert into public.thing ${tx(drafts.map((draft) => ({ ...dataOf(draft), tenant: draft.tenant })))}`;
        return [];
      }),
      takesOrderingKey: false,
    },
    inbound: {
      maxEvents: 1,
      takesOrderingKey: false,
      async publish([draft]) {
        const body = JSON.stringify(dataOf(draft));
        const headers = {
          "content-type": "application/json",
          "x-github-event": "push",
          "x-github-delivery": `${draft.serial}`,
          "x-hub-signature-256": `sha256=${createHmac("sha256", inboundSecret).update(body).digest("hex")}`,
        };
        const path = String(inboundPaths.get(draft.tenant));
        await until("an inbound request", async () => (await send("POST", path, body, { headers })).status < 300);
        return [];
      },
    },
  };
}
