import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { generateSecret, publicKeyOf } from "./secret.ts";
import { createSigner } from "./sign.ts";
import { verifyRequest, verifyWebhook, WebhookVerificationError } from "./verify.ts";

const body = '{"id":9007199254740993,"name":"Zoë"}';
const now = new Date(1_800_000_000_000);
const [secret, privateKey] = [generateSecret("v1"), generateSecret("v1a")];
const headers = {
  "Webhook-Id": "evt_1",
  "Webhook-Timestamp": "1800000000",
  "Webhook-Signature": `${createSigner([privateKey])("evt_1", 1_800_000_000, Buffer.from(body))} ${new Webhook(secret).sign("evt_1", now, body)}`,
};
const verified = { id: "evt_1", timestamp: now, body };
const failure = (code) => expect.objectContaining({ code, constructor: WebhookVerificationError });

test.each([
  ["a secret", `${secret}\n`],
  ["a public key", publicKeyOf(privateKey)],
  ["one of several", [generateSecret("v1"), publicKeyOf(generateSecret("v1a")), secret]],
])("%s verifies parts and requests, and rejects tampering", async (_, secrets) => {
  expect(verifyWebhook({ body, headers }, secrets, { now })).toEqual(verified);
  const request = new Request("https://receiver.test", { method: "POST", headers, body });
  expect(await verifyRequest(request, secrets, { now })).toEqual(verified);
  for (const parts of [
    { body: `${body} `, headers },
    { body, headers: { ...headers, "Webhook-Id": "evt_2" } },
  ]) {
    expect(() => verifyWebhook(parts, secrets, { now })).toThrow(failure("invalid_signature"));
  }
});

test.each([-301, 301])("a clock %i seconds off needs a wider tolerance", (seconds) => {
  const options = { now: new Date(now.getTime() + seconds * 1000) };
  expect(() => verifyWebhook({ body, headers }, secret, options)).toThrow(failure("invalid_timestamp"));
  expect(verifyWebhook({ body, headers }, secret, { ...options, toleranceSeconds: 301 })).toEqual(verified);
});

test.each([
  [{ "Webhook-Id": undefined }, "missing_header"],
  [{ "Webhook-Timestamp": "soon" }, "invalid_timestamp"],
  [{ "Webhook-Signature": "v1, v1a,AA v2" }, "invalid_signature"],
])("headers with %o fail as %s", (change, code) => {
  const parts = { body, headers: { ...headers, ...change } };
  expect(() => verifyWebhook(parts, [secret, publicKeyOf(privateKey)], { now })).toThrow(failure(code));
});

test.each([
  ["timestamp", "5.rest", { "Webhook-Timestamp": "1800000000.5" }, "rest", "invalid_timestamp"],
  ["id", '"a.1800000000.b"', { "Webhook-Id": 'evt_1.1800000000."a' }, 'b"', "invalid_signature"],
])("the start of a signed body cannot be moved into the %s", (_, signedBody, change, rest, code) => {
  const signature = createSigner([secret])("evt_1", 1_800_000_000, Buffer.from(signedBody));
  const parts = { body: rest, headers: { ...headers, "Webhook-Signature": signature, ...change } };
  expect(() => verifyWebhook(parts, secret, { now })).toThrow(failure(code));
});

test.each([
  [body, undefined, /got none/],
  [body, "whsec_short", /base64/],
  [body, "whpk_AAAA", /32 bytes/],
  [body, privateKey, /public key/],
  [{ parsed: true }, secret, /raw text/],
])("a mistake in the receiver's set-up is named (%#)", (body, secrets, cause) => {
  expect(() => verifyWebhook({ body, headers }, secrets, { now })).toThrow(cause);
});
