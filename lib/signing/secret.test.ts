import { WebhookAsymmetricSigner } from "standardwebhooks";
import { expect, test } from "vitest";
import { fingerprint, generateSecret, parseSecret, publicKeyOf } from "./secret.ts";

const base64 = (length) => Buffer.alloc(length, 251).toString("base64");
const secret = `whsec_${base64(32)}`;

test.each([secret, ` ${secret}\r\n`, secret.replace("=", ""), base64(32), secret.replace(/.{30}/, "$&\n")])(
  "%j has the normal form",
  (pasted) => expect(parseSecret(pasted)).toEqual({ kind: "v1", secret }),
);

test.each([
  [`whsec_${base64(23)}`, /24 to 64 bytes.*holds 23/],
  [`whsec_${base64(65)}`, /holds 65/],
  ["whsec_correct horse battery staple, and more!", /base64/],
  [`whpk_${base64(32)}`, /public key/],
  [`whsk_${base64(33)}`, /32 or 64/],
  [`whsk_${base64(64)}`, /second half/],
])("%s is refused without being repeated", (pasted, cause) => {
  const { error } = parseSecret(pasted);
  expect(error).toMatch(cause);
  expect(error).not.toContain(pasted.slice(6, 14));
});

test("an Ed25519 key has the official library's public key, and imports with it appended", () => {
  const key = generateSecret("v1a");
  expect(publicKeyOf(key)).toBe(new WebhookAsymmetricSigner(key).publicKey());
  const pair = Buffer.concat([key, publicKeyOf(key)].map((half) => Buffer.from(half.slice(5), "base64")));
  expect(parseSecret(`whsk_${pair.toString("base64")}`)).toEqual({ kind: "v1a", secret: key });
  expect(publicKeyOf(secret)).toBeNull();
});

test("fingerprints tell secrets apart", () => {
  expect(fingerprint(secret)).toMatch(/^[0-9a-f]{12}$/);
  expect(fingerprint(generateSecret("v1"))).not.toBe(fingerprint(generateSecret("v1")));
});
