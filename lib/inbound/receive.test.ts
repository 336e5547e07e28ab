import { createHmac } from "node:crypto";
import { sign as signForGithub } from "@octokit/webhooks-methods";
import { CloudEvent, HTTP } from "cloudevents";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createApi } from "../api/app.ts";
import { rekey } from "../instance/rekey.ts";
import { createRuntime } from "../runtime.ts";
import { readSettings } from "../settings.ts";
import { createKeyring } from "../signing/keyring.ts";
import { generateSecret, publicKeyOf } from "../signing/secret.ts";
import { createSigner } from "../signing/sign.ts";
import { createSource, updateSource } from "../sources/save.ts";
import { createTenant } from "../tenants/create.ts";
import { deleteTenant } from "../tenants/delete.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { cleanUpAfterIngesting, getSourceActivity } from "./activity.ts";
import { rotateSourceSecret } from "./rotate.ts";

const token = "a-shared+token";
const withToken = { authorization: `Bearer ${token}` };
const form = { "content-type": "application/x-www-form-urlencoded" };

async function open(scheme, secret, fields = {}) {
  const hookwell = await createTestInstance();
  const source = await hookwell.call(createSource, { kind: "inbound", name: "in", scheme, secret, ...fields });
  const api = createApi(hookwell.runtime);
  const post = (body, headers = withToken, query = "") =>
    api.request(source.url + query, { method: "POST", body, headers, duplex: "half" });
  return {
    ...hookwell,
    ...{ source, sourceId: source.id, post },
    statusOf: async (...request) => (await post(...request)).status,
    events: () => hookwell.sql`select type, data from webhooks.event where source_id = ${source.id} order by id`,
    activity: () => hookwell.call(getSourceActivity, { sourceId: source.id }),
  };
}

function pretendItIs(seconds) {
  const now = vi.spyOn(Date, "now").mockReturnValue(seconds * 1000);
  onTestFinished(() => now.mockRestore());
}

describe("schemes", () => {
  it("takes Standard Webhooks under either set of header names, and keeps the body's text", async () => {
    const secret = generateSecret("v1");
    const { post, statusOf, events } = await open("standard", ` ${secret}\n`);
    const body = '{"type":"user.created", "z":1,"10":9007199254740993,"n":1.10,"s":"a\\u0000b"}';
    const signed = (prefix, id, at = new Date()) => ({
      [`${prefix}-id`]: id,
      [`${prefix}-timestamp`]: String(Math.floor(at / 1000)),
      [`${prefix}-signature`]: `v1,b2xk ${new Webhook(secret).sign(id, at, body)}`,
    });
    const { id } = await (await post(body, signed("webhook", "msg_1"))).json();
    const repeat = await post(body, signed("svix", "msg_1"));
    expect([repeat.status, await repeat.json()]).toEqual([200, { id, duplicate: true }]);
    expect(await statusOf(`${body} `, signed("webhook", "msg_2"))).toBe(401);
    expect(await statusOf(body, signed("webhook", "msg_2", new Date(Date.now() - 310_000)))).toBe(401);
    expect(await statusOf(body, signed("webhook", "msg_2", new Date(Date.now() + 400_000)))).toBe(401);
    expect(await statusOf(body, {})).toBe(401);
    expect(await events()).toEqual([{ type: "inbound.in.user.created", data: body }]);
  });

  it("refuses the end of a signed body whose start was moved into the timestamp", async () => {
    const secret = generateSecret("v1");
    const { statusOf } = await open("standard", secret);
    const timestamp = Math.floor(Date.now() / 1000);
    const signature = createSigner([secret])("msg_1", timestamp, Buffer.from("5.25"));
    const headers = { "webhook-id": "msg_1", "webhook-timestamp": `${timestamp}.5`, "webhook-signature": signature };
    expect(await statusOf("25", headers)).toBe(401);
  });

  it("takes an Ed25519 signature, given the public key", async () => {
    const privateKey = generateSecret("v1a");
    const { statusOf } = await open("standard", publicKeyOf(privateKey));
    const timestamp = Math.floor(Date.now() / 1000);
    const signature = createSigner([privateKey])("msg_1", timestamp, Buffer.from("{}"));
    const headers = { "webhook-id": "msg_1", "webhook-timestamp": timestamp, "webhook-signature": signature };
    expect([await statusOf("[]", headers), await statusOf("{}", headers)]).toEqual([401, 202]);
  });

  it("takes GitHub's published example and its forms, and an id on another body hides nothing", async () => {
    const secret = "It's a Secret to Everybody";
    const { statusOf, events } = await open("github", secret);
    const example = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    const from = (id, signature) => ({
      "x-github-delivery": id,
      "x-github-event": "push",
      "x-hub-signature-256": signature,
    });
    expect(await statusOf("Hello, World!", from("1", example))).toBe(202);
    expect(await statusOf("Hello, World!", from("1", example))).toBe(200);
    expect(await statusOf("Hello, World?", from("2", example))).toBe(401);
    const body = new URLSearchParams({ payload: '{"id": 9007199254740993}' }).toString();
    expect(await statusOf(body, { ...form, ...from("1", await signForGithub(secret, body)) })).toBe(202);
    expect(await events()).toEqual([
      { type: "inbound.in.push", data: '"Hello, World!"' },
      { type: "inbound.in.push", data: '{"id": 9007199254740993}' },
    ]);
  });

  it("takes Stripe's signature among others, and a retry whose body has changed is a duplicate", async () => {
    const secret = "whsec_notDecoded";
    const { statusOf, events } = await open("stripe", secret);
    const send = (pending, change = (header) => header) => {
      const payload = `{"id":"evt_1","type":"invoice.paid","pending_webhooks":${pending}}`;
      const header = change(Stripe.webhooks.generateTestHeaderString({ payload, secret }));
      return statusOf(payload, { "stripe-signature": header });
    };
    expect(await send(2, (header) => header.replace("v1=", "v0="))).toBe(401);
    expect(await send(2, (header) => header.replace("t=1", "t=2"))).toBe(401);
    expect(await send(2, (header) => header.replace("v1=", "v1=00,v1="))).toBe(202);
    expect(await send(1)).toBe(200);
    expect(await events()).toMatchObject([{ type: "inbound.in.invoice.paid" }]);
  });

  it("takes Slack's published example, its events, and its challenge only when signed", async () => {
    const secret = "8f742231b10e8888abcd99yyyzzz85a5";
    const { post, statusOf, events } = await open("slack", secret);
    const timestamp = 1531420618;
    pretendItIs(timestamp);
    const signed = (hex) => ({ "x-slack-request-timestamp": timestamp, "x-slack-signature": `v0=${hex}` });
    const send = (body) =>
      post(body, signed(createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")));
    const example =
      "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
    const headers = { ...form, ...signed("a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503") };
    for (const reply of [await post(example, headers), await post(example, headers)]) {
      expect([reply.status, await reply.text()]).toEqual([200, ""]);
    }
    const challenge = '{"type":"url_verification","challenge":"abc"}';
    expect(await (await send(challenge)).json()).toEqual({ challenge: "abc" });
    expect(await statusOf(challenge, signed("00"))).toBe(401);
    await send('{"type":"event_callback","event_id":"Ev1","event":{"type":"app_mention"}}');
    expect(await events()).toMatchObject([
      { type: "inbound.in.command", data: expect.stringContaining('"command":"/webhook-collect","text":""') },
      { type: "inbound.in.app_mention" },
    ]);
  });

  it("takes Shopify's topics, which can share an event id and a body, and keeps only the listed headers", async () => {
    const { statusOf, events } = await open("shopify", "shpss_1", {
      keepHeaders: ["X-Shopify-Shop-Domain", "x-absent"],
    });
    const signature = createHmac("sha256", "shpss_1").update('{"id":1.0}').digest("base64");
    const headers = {
      "x-shopify-hmac-sha256": signature,
      "x-shopify-event-id": "1",
      "x-shopify-shop-domain": "a.test",
    };
    const send = (topic) => statusOf('{"id":1.0}', { ...headers, "x-shopify-topic": topic });
    expect([await send("orders/create"), await send("orders/paid"), await send("orders/paid")]).toEqual([
      202, 202, 200,
    ]);
    const data = '{"headers":{"x-shopify-shop-domain":"a.test"},"body":{"id":1.0}}';
    expect(await events()).toEqual(["create", "paid"].map((verb) => ({ type: `inbound.in.orders/${verb}`, data })));
  });

  it("takes a token in three places, and deduplicates only by a key", async () => {
    const { statusOf } = await open("token", token);
    expect(await statusOf("{}", { "x-webhook-token": token })).toBe(202);
    expect(await statusOf("{}", {}, `?token=${token}`)).toBe(202);
    expect(await statusOf("{}", { authorization: `Bearer ${token}x` })).toBe(401);
    const keyed = { ...withToken, "idempotency-key": "k".repeat(1000) };
    expect((await Promise.all([1, 2, 3].map(() => statusOf("{}", keyed)))).sort()).toEqual([200, 200, 202]);
  });

  it("takes a CloudEvent in both modes, once for each source and id", async () => {
    const { statusOf, events, sourceId } = await open("token", token);
    const send = (mode, source) => {
      const { body, headers } = HTTP[mode](new CloudEvent({ id: "1", source, type: "com.shop.paid", data: { a: 1 } }));
      return statusOf(body, { ...headers, ...withToken });
    };
    expect([await send("binary", "/a"), await send("structured", "/a"), await send("structured", "/b")]).toEqual([
      202, 200, 202,
    ]);
    expect(await send("binary", `urn:hookwell:${sourceId}`)).toBe(200);
    expect(await events()).toEqual(Array(2).fill({ type: "inbound.in.com.shop.paid", data: '{"a":1}' }));
  });
});

it("makes an event of bodies and types as senders really write them", async () => {
  const { post, events } = await open("token", token);
  const cases = [
    [
      '\uFEFF{"type": " Push Hook..é.\\u0000"}\r\n',
      "application/json",
      "Push_Hook._._",
      '{"type": " Push Hook..é.\\u0000"}',
    ],
    ['{"event":"a","n":1.10}', form["content-type"], "a", '{"event":"a","n":1.10}'],
    ["a=1&a=2&__proto__=x+y&10=\n", form["content-type"], "received", '{"a":["1","2"],"__proto__":"x y","10":""}'],
    ["<a/>", "text/xml", "received", '"<a/>"'],
    ["", "application/json", "received", "null"],
    [`{"type":"${"a.".repeat(200)}"}`, "text/plain", `${"a.".repeat(94)}a`, `{"type":"${"a.".repeat(200)}"}`],
  ];
  for (const [body, contentType] of cases) await post(body, { ...withToken, "content-type": contentType });
  expect(await events()).toEqual(cases.map(([, , type, data]) => ({ type: `inbound.in.${type}`, data })));
});

it("checks in order, counts each refusal, and keeps a bounded sample without its credentials", async () => {
  const { post, statusOf, activity, call, sourceId, events, sql } = await open("token", token, {
    requestsPerMinute: 42,
  });
  const json = { "content-type": "application/json" };
  const huge = "x".repeat(1024 * 1024 + 1);
  expect(await statusOf(new Blob([huge]).stream(), {})).toBe(413);
  expect(await statusOf("{", { ...json, ...withToken })).toBe(400);
  expect(await statusOf("[".repeat(65) + "]".repeat(65))).toBe(422);
  for (let count = 0; count < 40; count++)
    expect(await statusOf("{", { ...json, "x-webhook-token": "near-miss" })).toBe(401);
  const limited = await post("{}", {});
  expect([limited.status, Number(limited.headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect(await statusOf(huge, {})).toBe(413);

  const rejectedByReason = { too_large: 2, malformed: 2, invalid_signature: 40, rate_limited: 1 };
  await eventually(async () => expect((await activity()).counts).toMatchObject({ rejected: 45, rejectedByReason }));
  const { rejections } = await activity();
  expect(rejections.length).toBeLessThanOrEqual(5 * (await sql`select from webhooks.source_activity`).length);
  expect(rejections).toContainEqual(expect.objectContaining({ details: { contentType: "application/json" } }));
  expect(JSON.stringify(rejections)).not.toMatch(/near-miss|shared/);

  await call(updateSource, { sourceId, active: false });
  await eventually(async () => expect(await statusOf(huge, {})).toBe(403));
  expect(await events()).toEqual([]);
});

it("acknowledges nothing that did not commit", async () => {
  const { statusOf, sql, runtime } = await open("token", token);
  runtime.log.level = "silent";
  await sql`alter table webhooks.outbox add check (false) not valid`;
  expect(await statusOf("{}")).toBe(500);
});

it("takes both secrets until the overlap ends, however often the rotation is repeated", async () => {
  const { statusOf, call, sourceId, advanceClock, sql } = await open("token", token);
  const statuses = (...tokens) => Promise.all(tokens.map((each) => statusOf("{}", { "x-webhook-token": each })));
  await call(rotateSourceSecret, { sourceId, secret: "second-token" });
  await advanceClock(80_000);
  const reply = await call(rotateSourceSecret, { sourceId, secret: "second-token" });
  expect(await statuses(token, "second-token")).toEqual([202, 202]);
  await advanceClock(7000);
  await eventually(async () => expect(await statuses(token, "second-token")).toEqual([401, 202]));
  await call(rotateSourceSecret, { sourceId, secret: "third-token", overlapSeconds: 0 });
  await eventually(async () => expect(await statuses("second-token", "third-token")).toEqual([401, 202]));
  const stored = [reply, await sql`table webhooks.source`, await sql`table webhooks.audit_entry`];
  expect(JSON.stringify(stored)).not.toMatch(/(second|third)-token/);
});

it("still verifies after the master key has changed", async () => {
  const { runtime, env, source } = await open("token", token);
  const newKey = Buffer.alloc(32, 7);
  await rekey({ ...runtime, keyring: createKeyring([newKey, ...runtime.settings.secretKeys]) });
  const moved = createRuntime(readSettings({ ...env, WEBHOOKS_SECRET_KEY: newKey.toString("base64") }));
  onTestFinished(() => moved.close());
  expect((await createApi(moved).request(source.url, { method: "POST", headers: withToken })).status).toBe(202);
});

it("forgets activity after 30 days, and everything with its tenant", async () => {
  const { statusOf, activity, call, sql, advanceClock } = await open("token", token, { tenant: "acme" });
  await call(createTenant, { id: "acme" });
  const receiveOne = async () => {
    await statusOf("{}");
    await eventually(async () => expect((await activity()).counts.accepted).toBe(1));
    await cleanUpAfterIngesting(sql);
  };
  await receiveOne();
  await advanceClock(31 * 86_400);
  await receiveOne();
  expect(await sql`table webhooks.source_activity`).toHaveLength(1);

  await call(deleteTenant, { tenantId: "acme" });
  expect(await statusOf("{}")).toBe(404);
  await cleanUpAfterIngesting(sql);
  expect(await sql`table webhooks.source_activity`).toEqual([]);
  expect(await sql`select encrypted_secrets from webhooks.source`).toEqual([{ encryptedSecrets: null }]);
});

it("refuses a secret that cannot work, and a header that holds a credential", async () => {
  const { call } = await createTestInstance();
  const faults = [
    ["secret", { scheme: "standard", secret: "not base64!" }],
    ["secret", { scheme: "standard", secret: "whpk_short" }],
    ["secret", { scheme: "standard", secret: generateSecret("v1a") }],
    ["secret", { scheme: "token", secret: "short" }],
    ["keepHeaders.0", { scheme: "github", secret: "s", keepHeaders: ["Authorization"] }],
  ];
  for (const [path, fields] of faults) {
    await expect(call(createSource, { kind: "inbound", name: "in", ...fields })).rejects.toMatchObject({
      errors: [{ path }],
    });
  }
});
