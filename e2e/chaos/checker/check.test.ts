import { readdirSync, readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { check } from "./check.ts";

const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
const endpointId = "ep_1";
const serials = [0, 1, 2];
const timeOf = (serial) => 1_700_000_000_000 + serial * 600;

function arrival(serial, { attempt = 1, key = secret } = {}) {
  const eventId = `evt_${serial}`;
  const body = JSON.stringify({ id: eventId, timestamp: new Date(timeOf(serial)), data: { serial } });
  const signature = new Webhook(key).sign(eventId, new Date(1000), body);
  return { endpointId, eventId, at: timeOf(serial) + 30, timestamp: "1", signature, attempt, body, status: 204 };
}

/** Three events, each delivered once, to an ordered endpoint that takes two requests a second. */
function flawlessRun() {
  const each = (row) =>
    serials.map((serial) => ({ serial, eventId: `evt_${serial}`, endpointId, ...row(timeOf(serial)) }));
  const rateLimit = { limit: 2, periodSeconds: 1 };
  return {
    endpoints: [{ id: endpointId, tenant: "acme", secrets: [secret], ordering: "endpoint", rateLimit }],
    replays: [],
    publications: each((at) => ({ tenant: "acme", startedAt: at, endedAt: at + 10, outcome: "acknowledged" })),
    arrivals: serials.map((serial) => arrival(serial)),
    events: serials.map((serial) => ({ id: `evt_${serial}`, serial })),
    deliveries: each(() => ({ status: "delivered" })),
    attempts: each((at) => ({ number: 1, claimedAt: at + 20, outcome: "succeeded", httpStatus: 204 })),
    totals: [{ delivered: 3, failed: 0, deadLetters: 0 }],
  };
}

function sendFirstAgain(run) {
  const later = timeOf(10);
  run.arrivals.push({ ...arrival(0, { attempt: 2 }), at: later });
  run.attempts.push({ ...run.attempts[0], number: 2, claimedAt: later });
  run.totals[0].delivered++;
}

function rulesBrokenBy(change) {
  const run = flawlessRun();
  change(run);
  return [...new Set(check(run).map(({ rule }) => rule))];
}

test.each([
  ["a delivery that never arrived", (run) => run.arrivals.pop(), ["lost", "unrecorded"]],
  [
    "an acknowledged event that is not stored",
    (run) => run.publications.push({ ...run.publications[0], serial: 9 }),
    ["lost"],
  ],
  ["a delivery left unfinished", (run) => Object.assign(run.deliveries[0], { status: "retrying" }), ["lost"]],
  ["two deliveries in the wrong order", (run) => run.arrivals.reverse(), ["reordered"]],
  ["a signature by another key", (run) => run.arrivals.splice(0, 1, arrival(0, { key: "whsec_AAAA" })), ["forged"]],
  [
    "a body changed on the way",
    (run) => Object.assign(run.arrivals[0], { body: `${run.arrivals[0].body} ` }),
    ["forged"],
  ],
  [
    "a rolled-back event that arrived",
    (run) => Object.assign(run.publications[1], { outcome: "rolled back" }),
    ["phantom"],
  ],
  ["a request with no attempt row", (run) => run.attempts.pop(), ["unrecorded", "miscounted"]],
  ["a duplicate with no cause", sendFirstAgain, ["duplicated"]],
  ["one attempt sent twice", (run) => run.arrivals.push({ ...arrival(0), at: timeOf(10) }), ["duplicated"]],
  ["requests over the rate limit", (run) => Object.assign(run.endpoints[0].rateLimit, { limit: 1 }), ["tooFast"]],
  ["a wrong total on the dashboard", (run) => run.totals[0].failed++, ["miscounted"]],
])("the checker fails %s", (_, change, rules) => {
  expect(rulesBrokenBy(change)).toEqual(rules);
});

test("the checker passes a flawless run, and a duplicate after a replay or a cut-off attempt", () => {
  const replayed = (run) => {
    sendFirstAgain(run);
    run.replays.push({ endpointId, since: timeOf(0), until: timeOf(1) });
  };
  const cutOff = (run) => {
    sendFirstAgain(run);
    Object.assign(run.attempts[0], { outcome: "interrupted", httpStatus: null });
    run.totals[0].delivered--;
  };
  expect([() => {}, replayed, cutOff].map(rulesBrokenBy)).toEqual([[], [], []]);
});

test("the checker imports nothing but Node and its own files", () => {
  const folder = new URL(".", import.meta.url);
  const sources = readdirSync(folder).filter((name) => !name.endsWith(".test.ts"));
  const imports = sources.flatMap(
    (name) => readFileSync(new URL(name, folder), "utf8").match(/(?<=from ")[^"]+/g) ?? [],
  );
  expect(imports).toContain("node:crypto");
  expect(imports.filter((path) => !/^(node:|\.\/)/.test(path))).toEqual([]);
});
