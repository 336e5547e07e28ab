import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { createSigner } from "./sign.ts";
import { verifyWebhook } from "./verify.ts";

const seeded = { seed: 8, numRuns: 300 };
const now = new Date("2027-01-03T00:00:00Z");
const timestamp = now.getTime() / 1000;

const secrets = fc
  .uint8Array({ minLength: 24, maxLength: 64 })
  .map((key) => `whsec_${Buffer.from(key).toString("base64")}`);
const messages = fc.record({
  id: fc.stringMatching(/^\w{1,40}$/),
  body: fc.string({ unit: "binary" }),
  secret: secrets,
});
const noise = fc.array(fc.string({ unit: fc.constantFrom("v1,", "v1a,", "v2,", ",", "=", "AAAA", "é") }), {
  maxLength: 8,
});

function verify({ id, body, secret }, signature) {
  const headers = { "webhook-id": id, "webhook-timestamp": `${timestamp}`, "webhook-signature": signature };
  return verifyWebhook({ body, headers }, secret, { now });
}

test("a signature is the official library's, and verifies among any others", () => {
  fc.assert(
    fc.property(messages, noise, noise, (message, before, after) => {
      const { id, body, secret } = message;
      const signature = createSigner([secret])(id, timestamp, Buffer.from(body));
      expect(signature).toBe(new Webhook(secret).sign(id, now, body));
      expect(verify(message, [...before, signature, ...after].join(" "))).toMatchObject({ id, body });
    }),
    seeded,
  );
});

test("a signature with any character changed or cut off is refused as such", () => {
  fc.assert(
    fc.property(messages, noise, fc.nat(46), fc.constantFrom("", "!", "é", " "), (message, others, at, character) => {
      const signature = new Webhook(message.secret).sign(message.id, now, message.body);
      const changed = signature.slice(0, at) + character + signature.slice(at + 1);
      expect(() => verify(message, [...others, changed].join(" "))).toThrow(
        expect.objectContaining({ code: "invalid_signature" }),
      );
    }),
    seeded,
  );
});
