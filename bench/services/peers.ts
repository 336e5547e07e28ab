import { randomUUID } from "node:crypto";
import { eventType, targetsOf } from "../traffic/workload.ts";
import { callerOf, type ServiceAddress, type StartService } from "./service.ts";

// A peer keeps its data between runs, so each run has tenants of its own.

/** Expects Svix to send the `webhook-` header names, and to allow loopback. */
const svix =
  (address: ServiceAddress): StartService =>
  async (stage, receiver, workload) => {
    const call = callerOf(stage, address);
    const applications = new Map<string, string>();
    for (const { tenant, url, secret } of targetsOf(workload, receiver.origin)) {
      const id = applications.get(tenant) ?? (await call("POST", "/app", { name: tenant }));
      applications.set(tenant, id);
      await call("POST", `/app/${id}/endpoint`, { url, secret });
    }
    return {
      publish: ({ tenant, data }) =>
        call(
          "POST",
          `/app/${applications.get(tenant)}/msg?with_content=false`,
          `{"eventType":"${eventType}","payload":${data}}`,
        ),
    };
  };

/** Expects Outpost's webhooks in their `standard` mode. */
const outpost =
  (address: ServiceAddress): StartService =>
  async (stage, receiver, workload) => {
    const call = callerOf(stage, address);
    const run = randomUUID();
    for (const { tenant, url, secret } of targetsOf(workload, receiver.origin)) {
      const destination = { type: "webhook", topics: ["*"], config: { url }, credentials: { secret } };
      await call("PUT", `/tenants/${tenant}-${run}`, {});
      await call("POST", `/tenants/${tenant}-${run}/destinations`, destination);
    }
    return {
      publish: ({ tenant, data }) =>
        call("POST", "/publish", `{"tenant_id":"${tenant}-${run}","topic":"${eventType}","data":${data}}`),
    };
  };

/** The peers that the environment points to, by name. They are already running; the benchmark only calls them. */
export function runningPeers(): [name: string, start: StartService][] {
  return Object.entries({ Svix: svix, Outpost: outpost }).flatMap(([name, drive]) => {
    const variable = `BENCH_${name.toUpperCase()}`;
    const { [`${variable}_URL`]: origin, [`${variable}_TOKEN`]: token = "" } = process.env;
    if (!origin) return [];
    if (new URL(origin).hostname !== "127.0.0.1") throw new Error(`${variable}_URL must be on 127.0.0.1.`);
    return [[name, drive({ origin, token })]];
  });
}
