import {
  createHash,
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from "node:crypto";

/** The Standard Webhooks signature that a secret makes: HMAC-SHA256 or Ed25519. */
export type SecretKind = "v1" | "v1a";

export const prefixes = { v1: "whsec_", v1a: "whsk_", publicKey: "whpk_" } as const;

/** The range that Standard Webhooks gives for a symmetric secret. */
const hmacKeyBytes = { min: 24, max: 64 };
const ed25519KeyBytes = 32;

/** Node takes raw Ed25519 keys only inside their DER wrappers (RFC 8410). */
const pkcs8Header = Buffer.from("302e020100300506032b657004220420", "hex");
const spkiHeader = Buffer.from("302a300506032b6570032100", "hex");

export function generateSecret(kind: SecretKind): string {
  return prefixes[kind] + randomBytes(32).toString("base64");
}

/** Reads a secret as it was pasted. No message repeats any part of it. */
export function parseSecret(text: string): { kind: SecretKind; secret: string } | { error: string } {
  const pasted = text.trim();
  if (pasted.startsWith(prefixes.publicKey)) {
    return { error: "This is a public key (whpk_). Signing needs the private key, which starts with whsk_." };
  }
  const kind = kindOf(pasted);
  // `openssl rand -base64 64` wraps its output over two lines.
  const encoded = (pasted.startsWith(prefixes[kind]) ? pasted.slice(prefixes[kind].length) : pasted).replace(
    /\r?\n/g,
    "",
  );
  if (!/^[A-Za-z0-9+/]*={0,2}$/.test(encoded) || encoded.replaceAll("=", "").length % 4 === 1) {
    return { error: `A secret must be ${prefixes[kind]} followed by base64 (letters, digits, + and /).` };
  }
  const bytes = Buffer.from(encoded, "base64");
  return kind === "v1" ? parseHmacKey(bytes) : parseEd25519Key(bytes);
}

function parseHmacKey(bytes: Buffer): ReturnType<typeof parseSecret> {
  const { min, max } = hmacKeyBytes;
  if (bytes.length < min || bytes.length > max) {
    return {
      error: `A secret must hold ${min} to ${max} bytes once decoded from base64; this one holds ${bytes.length}.`,
    };
  }
  return { kind: "v1", secret: prefixes.v1 + bytes.toString("base64") };
}

/** libsodium and Go export the seed followed by the public key; others export the seed alone. */
function parseEd25519Key(bytes: Buffer): ReturnType<typeof parseSecret> {
  if (bytes.length !== ed25519KeyBytes && bytes.length !== 2 * ed25519KeyBytes) {
    return {
      error: `An Ed25519 key must hold 32 or 64 bytes once decoded from base64; this one holds ${bytes.length}.`,
    };
  }
  const secret = prefixes.v1a + bytes.toString("base64", 0, ed25519KeyBytes);
  const statedPublicKey = bytes.toString("base64", ed25519KeyBytes);
  if (statedPublicKey && prefixes.publicKey + statedPublicKey !== publicKeyOf(secret)) {
    return { error: "The second half of this Ed25519 key is not the public key of its first half." };
  }
  return { kind: "v1a", secret };
}

/** Tells secrets apart in lists and attempts, and cannot be turned back into one. */
export function fingerprint(secret: string): string {
  return createHash("sha256").update(secret).digest("hex").slice(0, 12);
}

/** The `whpk_` key that verifies a `v1a` secret's signatures. A `v1` secret has none. */
export function publicKeyOf(secret: string): string | null {
  if (kindOf(secret) === "v1") return null;
  const der = createPublicKey(signingKeyOf(secret)).export({ format: "der", type: "spki" });
  return prefixes.publicKey + der.toString("base64", spkiHeader.length);
}

/** Takes a secret in normal form. */
export function signingKeyOf(secret: string): KeyObject {
  const kind = kindOf(secret);
  const bytes = Buffer.from(secret.slice(prefixes[kind].length), "base64");
  if (kind === "v1") return createSecretKey(bytes);
  return createPrivateKey({ key: Buffer.concat([pkcs8Header, bytes]), format: "der", type: "pkcs8" });
}

export function verifyingKeyOf(publicKey: string): KeyObject {
  const bytes = Buffer.from(publicKey.slice(prefixes.publicKey.length), "base64");
  if (bytes.length !== ed25519KeyBytes)
    throw new TypeError("A public key must be whpk_ followed by base64 of 32 bytes.");
  return createPublicKey({ key: Buffer.concat([spkiHeader, bytes]), format: "der", type: "spki" });
}

function kindOf(secret: string): SecretKind {
  return secret.startsWith(prefixes.v1a) ? "v1a" : "v1";
}
