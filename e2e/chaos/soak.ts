// Steady traffic to thousands of origins, to show that nothing grows with time: npm run soak -- --minutes 15
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { z } from "zod";
import { startStack } from "./stack/stack.ts";
import { until } from "./stack/until.ts";
import { openSockets, residentMegabytes } from "./stack/usage.ts";

const { minutes, origins, rate } = z
  .object({
    minutes: z.coerce.number().min(1).default(15),
    origins: z.coerce.number().int().min(1).default(5000),
    rate: z.coerce.number().int().min(1).max(1000).default(100),
  })
  .parse(
    parseArgs({ options: { minutes: { type: "string" }, origins: { type: "string" }, rate: { type: "string" } } })
      .values,
  );

const endpointsPerTenant = 100;
const sampleEverySeconds = 30;

/** The last third may peak this much above the middle third. The first is the warm-up. */
const allowedGrowth = 1.25;

const stack = await startStack({ webs: 1, workers: 1 });
const [web, worker] = stack.roles as [(typeof stack.roles)[0], (typeof stack.roles)[0]];
const targets: { tenant: string; endpointId: string }[] = [];
let published = 0;
let received = 0;

async function addOrigin(index: number): Promise<void> {
  // A receiver that never hangs up leaves closing idle sockets to Hookwell.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    received++;
    request.resume().on("end", () => response.writeHead(204).end());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const tenant = `tenant-${Math.floor(index / endpointsPerTenant)}`;
  if (index % endpointsPerTenant === 0) await stack.api("POST", "/tenants", { id: tenant });
  const { id } = await stack.api("POST", `/tenants/${tenant}/endpoints`, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    internalAllowlist: ["127.0.0.1"],
  });
  targets.push({ tenant, endpointId: id });
}

function publishNext(): Promise<unknown> {
  const { tenant, endpointId } = targets[published % origins] as (typeof targets)[0];
  const event = {
    type: "soak.tick",
    data: { padding: "x".repeat(1000) },
    endpointId,
    idempotencyKey: `${published++}`,
  };
  return until("a publish", () => stack.api("POST", `/tenants/${tenant}/events`, event));
}

async function measure() {
  const [tables] = await stack.sql`
    select sum(pg_total_relation_size('webhooks.' || name))::float8 / 2 ^ 20 as megabytes
    from unnest(array['outbox', 'queue', 'lane', 'tally']) as name`;
  return {
    "worker MB": residentMegabytes(worker),
    "web MB": residentMegabytes(web),
    "worker sockets": openSockets(worker),
    "queue tables MB": tables?.megabytes as number,
  };
}

type Sample = Awaited<ReturnType<typeof measure>>;

async function soak(): Promise<Sample[]> {
  const samples: Sample[] = [];
  const startedAt = Date.now();
  for (let second = 1; second <= minutes * 60; second++) {
    await Promise.all(Array.from({ length: rate }, publishNext));
    await sleep(Math.max(startedAt + second * 1000 - Date.now(), 0));
    if (second % sampleEverySeconds !== 0) continue;
    const sample = await measure();
    samples.push(sample);
    const figures = Object.entries(sample).map(([name, value]) => `${name} ${Number(value.toFixed(1))}`);
    console.log(`${((Date.now() - startedAt) / 60_000).toFixed(1)} min: received ${received}, ${figures.join(", ")}`);
  }
  await until("the last deliveries", () => received >= published);
  return samples;
}

function whatGrew(samples: Sample[]): string[] {
  const third = Math.ceil(samples.length / 3);
  const peak = (part: Sample[], name: keyof Sample) => Math.max(...part.map((sample) => sample[name]));
  return (Object.keys(samples[0] ?? {}) as (keyof Sample)[]).filter(
    (name) => peak(samples.slice(-third), name) > allowedGrowth * peak(samples.slice(-2 * third, -third), name),
  );
}

try {
  console.log(`Starting ${origins} receivers, each on a port of its own...`);
  for (let index = 0; index < origins; index++) await addOrigin(index);
  const faults = [
    ...whatGrew(await soak()).map((name) => `Still growing: ${name}.`),
    ...stack.roles.flatMap((role) => role.crashes),
  ];
  console.log(`${published} events published, ${received} received. ${faults.join(" ") || "Nothing grew."}`);
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  await stack.stop();
}
