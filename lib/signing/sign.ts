import { createHmac, type KeyObject, sign } from "node:crypto";
import { signingKeyOf } from "./secret.ts";

/**
 * Prepares secrets in normal form, once, for many messages. The function answers the `webhook-signature`
 * header, with one signature for each secret. Its timestamp is in Unix seconds.
 */
export function createSigner(secrets: string[]): (id: string, timestamp: number, body: Buffer) => string {
  if (secrets.length === 0) throw new RangeError("Signing needs at least one secret.");
  const keys = secrets.map(signingKeyOf);
  return (id, timestamp, body) => {
    const preamble = preambleOf(id, timestamp);
    return keys.map((key) => signatureOf(key, preamble, body)).join(" ");
  };
}

/** What Standard Webhooks signs ahead of the body. */
export function preambleOf(id: string, timestamp: number): string {
  return `${id}.${timestamp}.`;
}

/** Full stops part the signed fields, so these could be a genuine id and timestamp with the start of their body. */
export function isAmbiguous(id: string, timestamp: number): boolean {
  return !Number.isInteger(timestamp) || /\.\d{10}(\.|$)/.test(id);
}

export function signatureOf(key: KeyObject, preamble: string, body: Uint8Array): string {
  if (key.type === "secret") return `v1,${createHmac("sha256", key).update(preamble).update(body).digest("base64")}`;
  return `v1a,${sign(null, Buffer.concat([Buffer.from(preamble), body]), key).toString("base64")}`;
}
