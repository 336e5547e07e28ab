import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { buildPrograms } from "./harness/programs.ts";
import { startReceiver } from "./harness/reception.ts";
import { measured, targetsOf } from "./traffic/workload.ts";

async function setUp() {
  const dir = mkdtempSync(join(tmpdir(), "hookwell-bench-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  await buildPrograms(dir);
  const workload = { name: measured, tenants: 1, endpointsPerTenant: 1, reply: 0 };
  const receiver = await startReceiver({ dir, defer: onTestFinished, fail: expect.unreachable }, workload);
  const [{ url, secret }] = targetsOf(workload, receiver.address.origin);

  async function send(id, body = "{}") {
    const now = new Date();
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(id, now, "{}"),
    };
    await (await fetch(url, { method: "POST", headers, body })).text();
  }
  return { receiver, send };
}

test("a run passes when each delivery arrives once, and fails on a duplicate", async () => {
  const { receiver, send } = await setUp();
  await send("evt_1");
  await send("evt_2");
  await receiver.waitFor(2);
  expect([...(await receiver.arrivals()).keys()]).toEqual(["evt_1", "evt_2"]);

  await send("evt_2");
  await expect(receiver.waitFor(2)).rejects.toThrow("0 bad signatures and 1 duplicates");
});

test("a run fails on a body that was not the one signed", async () => {
  const { receiver, send } = await setUp();
  await send("evt_1", "[]");
  await expect(receiver.waitFor(1)).rejects.toThrow("1 bad signatures");
});
