// Publishes through injected faults, then checks that nothing was lost: npm run chaos -- --seed 7
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { z } from "zod";
import { check, type Violation } from "./checker/check.ts";
import type { Evidence } from "./checker/evidence.ts";
import { faults, leaseSeconds } from "./faults.ts";
import { runChaos } from "./run.ts";
import { startStack } from "./stack/stack.ts";

const violationsShownPerRule = 10;

const count = z.coerce.number().int().min(0);
const planSchema = z.object({
  seed: count.default(randomInt(1e6)),
  events: count.min(1).default(10_000),
  faults: count.default(Object.keys(faults).length),
  rate: count.min(1).default(500),
  minutes: count.min(1).default(60),
});
const options = Object.fromEntries(Object.keys(planSchema.shape).map((name) => [name, { type: "string" as const }]));
const plan = planSchema.parse(parseArgs({ options }).values);

const startedAt = Date.now();
const say = (line: string) => console.log(`${((Date.now() - startedAt) / 1000).toFixed(0).padStart(4)} s  ${line}`);

function tally(values: unknown[]): string {
  const counts = new Map<unknown, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Array.from(counts, ([value, amount]) => `${amount} ${value}`).join(", ");
}

function summarise({ publications, deliveries, attempts, arrivals }: Evidence): void {
  const acknowledged = publications.filter(({ outcome }) => outcome === "acknowledged");
  const accepted = arrivals.filter(({ status }) => status < 300).map((one) => one.eventId + one.endpointId);
  say(`Events: ${tally(publications.map(({ outcome }) => outcome))}`);
  say(`Acknowledged by door: ${tally(acknowledged.map(({ door }) => door))}`);
  say(`Deliveries: ${tally(deliveries.map(({ status }) => status))}`);
  say(`Attempts: ${tally(attempts.map(({ outcome }) => outcome))}`);
  say(`Requests: ${arrivals.length}, of which ${accepted.length - new Set(accepted).size} repeat an accepted one`);
}

function report(violations: Violation[]): void {
  for (const rule of new Set(violations.map((violation) => violation.rule))) {
    const shown = violations.filter((violation) => violation.rule === rule).slice(0, violationsShownPerRule);
    for (const { detail } of shown) console.error(`${rule}: ${detail}`);
  }
  say(violations.length === 0 ? "Every promise held" : `Violations: ${tally(violations.map(({ rule }) => rule))}`);
}

say(
  `npm run chaos -- ${Object.entries(plan)
    .map(([name, value]) => `--${name} ${value}`)
    .join(" ")}`,
);
const stack = await startStack({
  webs: 2,
  workers: 3,
  settings: {
    WEBHOOKS_LEASE_SECONDS: `${leaseSeconds}`,
    WEBHOOKS_COOL_DOWN_SECONDS: "1",
    WEBHOOKS_MAX_COOL_DOWN_SECONDS: "2",
  },
});
let hasPassed = false;
try {
  const evidence = await runChaos(stack, plan, say);
  summarise(evidence);
  const crashes = stack.roles.flatMap((role) => role.crashes.map((detail) => ({ rule: "crashed", detail })));
  const violations = [...crashes, ...check(evidence)];
  report(violations);
  hasPassed = violations.length === 0;
} catch (error) {
  console.error(error, ...stack.roles.flatMap((role) => role.crashes));
}
await stack.stop({ keepLogs: !hasPassed });
if (!hasPassed) console.error(`The logs and the database are in ${stack.dir}`);
// A fault that was under way when another failed would otherwise go on.
process.exit(hasPassed ? 0 : 1);
