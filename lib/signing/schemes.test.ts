import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { legacyHeaderNames, legacyHeaders, legacySchemeNames } from "./schemes.ts";

const secret = "It's a Secret to Everybody";
const message = {
  eventId: "evt_1",
  eventType: "a.b",
  deliveryId: "dlv_1",
  timestamp: 60,
  body: Buffer.from("Hello, World!"),
};
const bodyHmac = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
const datedHmac = createHmac("sha256", secret).update("60.Hello, World!").digest("hex");
const headersOf = (scheme, headerName) => Object.fromEntries(legacyHeaders({ scheme, secret, headerName }, message));

test("github matches GitHub's published vector, under any header name", () => {
  expect(headersOf("github")).toEqual({ "X-Webhook-Signature": `sha256=${bodyHmac}` });
  expect(headersOf("github", "X-Hub-Signature-256")).toEqual({ "X-Hub-Signature-256": `sha256=${bodyHmac}` });
});

test("stripe and timestamped sign the timestamp too", () => {
  expect(headersOf("stripe")).toEqual({ "Stripe-Signature": `t=60,v1=${datedHmac}` });
  expect(headersOf("timestamped")).toEqual({
    "X-Webhook-Event-Id": "evt_1",
    "X-Webhook-Event-Type": "a.b",
    "X-Webhook-Timestamp": "60",
    "X-Webhook-Signature": datedHmac,
  });
});

test("nonce never repeats its nonce", () => {
  const { "X-Webhook-Nonce": nonce, ...rest } = headersOf("nonce");
  expect(headersOf("nonce")["X-Webhook-Nonce"]).not.toBe(nonce);
  expect(rest).toEqual({
    "X-Webhook-ID": "evt_1",
    "X-Webhook-Event": "a.b",
    "X-Webhook-Delivery": "dlv_1",
    "X-Webhook-Timestamp": "1970-01-01T00:01:00.000Z",
    "X-Webhook-Signature": bodyHmac,
  });
});

test.each(legacySchemeNames)("%s reserves the headers that it sends", (scheme) => {
  const sent = Object.keys(headersOf(scheme, "X-Sig")).map((name) => name.toLowerCase());
  expect(legacyHeaderNames({ scheme, headerName: "X-Sig" })).toEqual(sent);
});
