import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startStack } from "./stack/stack.ts";
import { until } from "./stack/until.ts";

const timeout = 300_000;
const tenant = "/tenants/default";
const received = new Set();
const receiver = createServer((request, response) => {
  received.add(request.headers["webhook-id"]);
  request.resume().on("end", () => response.end());
});
let stack;

beforeAll(async () => {
  const settings = { WEBHOOKS_LEASE_SECONDS: "4", NODE_OPTIONS: "--max-old-space-size=512" };
  stack = await startStack({ webs: 1, workers: 1, settings });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${receiver.address().port}/`;
  await stack.api("POST", `${tenant}/endpoints`, { url, internalAllowlist: ["127.0.0.1"], eventTypes: ["order.*"] });
}, timeout);
afterAll(() => stack?.stop());

async function publishAndReceive() {
  const { id } = await until("a publish", () => stack.api("POST", `${tenant}/events`, { type: "order.paid", data: 1 }));
  await until("its delivery", () => received.has(id));
}

const outages = {
  async stopped() {
    await stack.database.crash();
    return () => stack.database.start();
  },
  async "black-holed"() {
    const mends = stack.roles.map((role) => role.link.blackHole());
    return () => mends.map((mend) => mend());
  },
};

test.each(Object.keys(outages))(
  "with the database %s, the API answers 503 and every process then recovers by itself",
  { timeout },
  async (outage) => {
    await publishAndReceive();
    const { key } = await stack.api("POST", `${tenant}/api-keys`, { name: outage, role: "manage" });
    const event = { type: "order.refused", data: outage };
    const requests = [
      ["GET", "/ready"],
      ["GET", `${tenant}/deliveries`],
      ["GET", `${tenant}/deliveries`, undefined, { authorization: `Bearer ${key}` }],
      ["POST", `${tenant}/events`, event],
      ["POST", `${tenant}/events`, { ...event, idempotencyKey: outage }],
      ["POST", `${tenant}/events/batch`, { events: [event] }],
      ["POST", "/tenants", { id: "acme" }],
    ];

    const end = await outages[outage]();
    const replies = await Promise.all(
      requests.map(([method, path, body, headers]) =>
        stack.send(method, `/api/v1${path}`, JSON.stringify(body), { headers }),
      ),
    );
    await until("the worker to notice", async () => !(await stack.workers[0].isHealthy()));
    await end();

    const refusal = { status: 503, headers: { "retry-after": "1" }, body: { code: "database_unavailable" } };
    expect(replies).toMatchObject(requests.map(() => refusal));
    await publishAndReceive();
    for (const role of stack.roles) await until(`${role.name} to be healthy`, () => role.isHealthy());
    expect(stack.roles.flatMap((role) => role.crashes)).toEqual([]);
  },
);

test("a web process with 512 MB refuses a gigabyte of events that the database cannot take", { timeout }, async () => {
  const event = { type: "flood", data: "x".repeat(1_000_000) };
  const doors = [
    ["events", JSON.stringify(event)],
    ["events/batch", JSON.stringify({ events: [event] })],
  ];

  const replies = await stack.sql.begin(async (tx) => {
    await tx`lock table webhooks.event in exclusive mode`;
    const publish = ([path, body]) => stack.send("POST", `/api/v1${tenant}/${path}`, body);
    return Promise.all(Array.from({ length: 1000 }, (_, index) => publish(doors[index % 2])));
  });

  expect(replies.filter(({ status }) => status !== 429 && status !== 503)).toEqual([]);
  await publishAndReceive();
  expect(stack.roles.flatMap((role) => role.crashes)).toEqual([]);
});
