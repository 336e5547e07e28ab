import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { addReceiver, untilStatuses } from "../lib/testing/traffic.ts";
import { startRoles } from "./support/roles.ts";

const mebibyte = 2 ** 20;
const text = (bytes) => `"${"x".repeat(bytes - 2)}"`;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const list = (count, item) => `[${`${item},`.repeat(count).slice(0, -1)}]`;
const event = (data) => `{"type":"a","data":${data}}`;
const batch = (count, item) => `{"events":${list(count, item)}}`;
const fullBatch = batch(8, event(text(mebibyte - 30))).padEnd(8 * mebibyte);
const endpoint = (length) =>
  JSON.stringify({ url: "https://127.0.0.1/".padEnd(length, "x"), internalAllowlist: ["127.0.0.1"] });
const preview = (filter) => `{"eventTypes":["none"],"filter":${filter}}`;
const criteria = (count) => preview(`{"criteria":${list(count, '{"operator":"TRUE"}')}}`);
const subFilters = (depth) => preview(`${'{"subFilters":['.repeat(depth - 1)}{}${"]}".repeat(depth - 1)}`);
const fields = (count) => Array.from({ length: count }, (_, n) => `"${n.toString(36)}_":0`).join();

/** A route, what its refusal names, a body at the limit, and bodies past it: just past, and the costliest to parse. */
const limits = [
  ["events", "1 MiB", event(text(mebibyte)), event(text(mebibyte + 1)), event(list(690_000, "{}"))],
  ["events", "limit of 64", event(nested(64)), event(nested(65)), event(nested(500_000))],
  [
    "events/batch",
    "1,000 events",
    batch(1000, event(1)),
    batch(1001, event(1)),
    batch(2_790_000, "{}"),
    batch(4_190_000, "0"),
  ],
  ["events/batch", "8388608 bytes", fullBatch, `${fullBatch} `],
  ["events/batch", "1 MiB", batch(1, event(list(340_000, "{}"))), batch(1, event(list(2_790_000, "{}")))],
  ["events/batch", "limit of 64", batch(1, event(nested(64))), batch(1, event(nested(4_190_000)))],
  ["events/batch", "too many fields", batch(1, event(1)), `{${fields(800_000)}}`, `{"events":[{${fields(800_000)}}]}`],
  ["endpoints", "2048 characters", endpoint(2048), endpoint(2049)],
  ["subscriptions/preview", "100 criteria", criteria(100), criteria(101)],
  ["subscriptions/preview", "8 deep", subFilters(8), subFilters(9), subFilters(3000)],
];

async function startCapped() {
  const instance = await startRoles({ NODE_OPTIONS: "--max-old-space-size=512", WEBHOOKS_MAX_ENDPOINTS_PER_TENANT: 2 });
  function open(route, headers = {}) {
    const outgoing = request(`${instance.origin}/api/v1/tenants/default/${route}`, {
      method: "POST",
      agent: false,
      headers: { authorization: `Bearer ${instance.env.WEBHOOKS_ADMIN_API_KEY}`, connection: "keep-alive", ...headers },
    });
    const reply = once(outgoing, "response")
      .then(async ([incoming]) => ({ ...(await json(incoming)), status: incoming.statusCode }))
      .finally(() => outgoing.on("error", () => {}).destroy());
    return { outgoing, reply };
  }
  function post(route, body, headers) {
    const { outgoing, reply } = open(route, headers);
    outgoing.end(body);
    return reply;
  }
  return { ...instance, open, post };
}

test("with a 512 MB heap, input at each limit works and input past it is refused, however it is sent", async () => {
  const hookwell = await startCapped();
  const { open, post, roles } = hookwell;
  const receiver = await addReceiver(hookwell);

  for (const [route, named, atLimit, ...pastLimit] of limits) {
    expect((await post(route, atLimit)).status, named).toBeLessThan(300);
    for (const [body, headers] of pastLimit.flatMap((body) => [[body], [body, { "transfer-encoding": "chunked" }]])) {
      const { code, detail } = await post(route, body, headers);
      expect({ code, detail }).toEqual({
        code: expect.stringMatching(/too_large|invalid_input/),
        detail: expect.stringContaining(named),
      });
    }
  }
  expect(await post("endpoints", endpoint(100))).toMatchObject({
    status: 409,
    detail: expect.stringContaining("at most 2"),
  });

  // Neither of these bodies ever ends.
  const declared = open("events", { "content-length": 2 ** 40 });
  declared.outgoing.write("{");
  expect(await declared.reply).toMatchObject({ status: 413 });
  const trickled = open("events");
  for (let piece = 0; piece < 33; piece++) {
    trickled.outgoing.write(" ".repeat(mebibyte / 16));
    await sleep(2);
  }
  expect(await trickled.reply).toMatchObject({ status: 413 });

  await untilStatuses(hookwell, { delivered: 1013 });
  expect(receiver.requests.some(({ body }) => body.endsWith(`${text(mebibyte)}}`))).toBe(true);
  expect(roles.map(({ child }) => child.exitCode ?? child.signalCode)).toEqual([null, null]);
});
