import { setTimeout as sleep } from "node:timers/promises";
import type { Endpoint, Replay } from "./checker/evidence.ts";
import type { Random } from "./random.ts";
import { newSecret } from "./receivers.ts";
import { expireAndPurge } from "./retention.ts";
import type { Role } from "./stack/role.ts";
import type { Stack } from "./stack/stack.ts";
import { until } from "./stack/until.ts";

export const leaseSeconds = 4;

export interface Scene {
  stack: Stack;
  endpoints: Endpoint[];
  replays: Replay[];
  random: Random;
}

/** Resolves once the fault is over. Faults overlap, so each step may meet another's outage and have to try again. */
type Fault = (scene: Scene) => Promise<unknown>;

const longerThanALease = (random: Random) => sleep(leaseSeconds * random.between(1200, 2000));
const pathOf = ({ tenant, id }: Endpoint) => `/tenants/${tenant}/endpoints/${id}`;

const turns = new WeakMap<object, Promise<unknown>>();

/** Two faults that stop and start the same thing take turns. */
function inTurn(victim: object, run: () => Promise<void>): Promise<void> {
  const turn = (turns.get(victim) ?? Promise.resolve()).then(run);
  turns.set(victim, turn);
  return turn;
}

function restart(role: Role, signal: "SIGKILL" | "SIGTERM"): Promise<void> {
  return inTurn(role, async () => {
    await role.stop(signal);
    await role.start();
  });
}

async function blackHole(roles: Role[], random: Random): Promise<void> {
  const mends = roles.map((role) => role.link.blackHole());
  await longerThanALease(random);
  for (const mend of mends) mend();
}

export const faults: Record<string, Fault> = {
  "kill -9 of a worker": ({ stack, random }) => restart(random.pick(stack.workers), "SIGKILL"),
  "kill -9 of a web process": ({ stack, random }) => restart(random.pick(stack.webs), "SIGKILL"),
  "SIGTERM of a worker": ({ stack, random }) => restart(random.pick(stack.workers), "SIGTERM"),
  "SIGTERM of a web process": ({ stack, random }) => restart(random.pick(stack.webs), "SIGTERM"),

  "SIGSTOP of a worker"({ stack, random }) {
    const worker = random.pick(stack.workers);
    return inTurn(worker, async () => {
      worker.signal("SIGSTOP");
      await longerThanALease(random);
      worker.signal("SIGCONT");
    });
  },

  "immediate restart of PostgreSQL": ({ stack: { database }, random }) =>
    inTurn(database, async () => {
      await database.crash();
      await sleep(random.between(0, 2000));
      await database.start();
    }),

  "killed backends": ({ stack: { sql } }) =>
    until(
      "backends to kill",
      () => sql`
        select pg_terminate_backend(pid) from pg_stat_activity
        where backend_type = 'client backend' and pid <> pg_backend_pid()`,
    ),

  "black hole before a worker": ({ stack, random }) => blackHole([random.pick(stack.workers)], random),
  "black hole before a web process": ({ stack, random }) => blackHole([random.pick(stack.webs)], random),

  async "long transaction"({ stack: { sql }, random }) {
    const holding = sql.begin("isolation level repeatable read", async (tx) => {
      await tx`select pg_current_xact_id(), count(*) from webhooks.queue`;
      await sleep(random.between(5000, 20_000));
    });
    // Another fault may end it early.
    await holding.catch(() => {});
  },

  async rotation({ stack, endpoints, random }) {
    for (const endpoint of endpoints) {
      const overlapSeconds = random.pick([0, 2]);
      await until("a rotation", () => {
        const secret = newSecret();
        endpoint.secrets.push(secret);
        return stack.api("POST", `${pathOf(endpoint)}/rotate-secret`, { secret, overlapSeconds });
      });
    }
  },

  async pause({ stack, endpoints, random }) {
    const paused = random.shuffle(endpoints).slice(0, 3);
    for (const endpoint of paused) await until("a pause", () => stack.api("POST", `${pathOf(endpoint)}/pause`));
    await sleep(random.between(1000, 3000));
    for (const endpoint of paused) await until("a resume", () => stack.api("POST", `${pathOf(endpoint)}/resume`));
  },

  async "bulk replay"({ stack, endpoints, replays, random }) {
    const replayed = random.shuffle(endpoints.filter(({ tenant }) => tenant !== "expiring")).slice(0, 3);
    for (const { id: endpointId, tenant } of replayed) {
      const replay = { endpointId, since: Date.now() - 10_000, until: Date.now() };
      const filter = { endpointId, status: "delivered", since: new Date(replay.since), until: new Date(replay.until) };
      await until("a replay", () => {
        replays.push(replay);
        return stack.api("POST", `/tenants/${tenant}/deliveries/bulk`, { action: "replay", filter });
      });
    }
  },

  retention: ({ stack }) => until("retention to start", () => expireAndPurge(stack.sql).then(() => true)),
};
