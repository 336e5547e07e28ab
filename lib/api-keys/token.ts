import { hash, randomBytes } from "node:crypto";

/** The prefix lets secret scanners recognise a key. */
export const keyPattern = /^hwk_[0-9a-f]{64}$/;

export function generateKey(): string {
  return `hwk_${randomBytes(32).toString("hex")}`;
}

/** A key is 256 random bits, so a slow hash would add nothing. */
export function hashKey(key: string): string {
  return hash("sha256", key);
}

export function actorOfKey(keyId: string): string {
  return `api-key:${keyId}`;
}

export function keyIdOfActor(actor: string): string | undefined {
  return /^api-key:(key_[0-9a-f]{32})$/.exec(actor)?.[1];
}
