import { subtle } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { generateSecret, publicKeyOf } from "./secret.ts";
import { createSigner } from "./sign.ts";

const body = Buffer.from('{"name":"Zoë"}');

test("the public reference vector", () => {
  const sign = createSigner(["whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"]);
  expect(sign("msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, Buffer.from('{"test": 2432232314}'))).toBe(
    "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
  );
});

test("during a rotation the official library verifies with either secret", () => {
  const secrets = [generateSecret("v1"), generateSecret("v1")];
  const timestamp = Math.floor(Date.now() / 1000);
  const signature = createSigner(secrets)("evt_1", timestamp, body);
  const headers = { "webhook-id": "evt_1", "webhook-timestamp": `${timestamp}`, "webhook-signature": signature };
  for (const secret of secrets) expect(new Webhook(secret).verify(body, headers)).toEqual({ name: "Zoë" });
  expect(() => new Webhook(generateSecret("v1")).verify(body, headers)).toThrow();
});

test("v1a is plain Ed25519 over the id, timestamp and body", async () => {
  const secret = generateSecret("v1a");
  const [version, signature] = createSigner([secret])("evt_1", 5, body).split(",");
  const raw = Buffer.from(publicKeyOf(secret).slice(5), "base64");
  const key = await subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
  expect(version).toBe("v1a");
  expect(await subtle.verify("Ed25519", key, Buffer.from(signature, "base64"), Buffer.from(`evt_1.5.${body}`))).toBe(
    true,
  );
});

test("nothing goes unsigned", () => expect(() => createSigner([])).toThrow(/at least one secret/));
