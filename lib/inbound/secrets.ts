import { storableText } from "../input.ts";
import { invalidField } from "../problem.ts";
import { parseSecret, prefixes, verifyingKeyOf } from "../signing/secret.ts";
import type { SchemeName } from "./providers.ts";

export interface InboundSecrets {
  current: string;
  /** Valid until the config's `previousSecretExpiresAt`. */
  previous?: string;
}

export const secretField = storableText(1024)
  .trim()
  .min(1, "Must not be empty.")
  .describe("As the provider shows it. It is in no reply.");

/** Answers the secret in the form in which it is stored. No message repeats any part of it. */
export function checkSecret(scheme: SchemeName, secret: string): string {
  if (scheme === "token" && !/^[!-~]{8,}$/.test(secret)) {
    throw invalidField("secret", "A token must be 8 or more ASCII characters, with no spaces.");
  }
  if (scheme !== "standard") return secret;
  if (secret.startsWith(prefixes.publicKey)) return checkPublicKey(secret);
  const parsed = parseSecret(secret);
  if ("error" in parsed) throw invalidField("secret", parsed.error);
  if (parsed.kind === "v1a") throw invalidField("secret", "A whsk_ key is the sender's. Give its whpk_ public key.");
  return parsed.secret;
}

function checkPublicKey(publicKey: string): string {
  try {
    verifyingKeyOf(publicKey);
    return publicKey;
  } catch {
    throw invalidField("secret", "A public key must be whpk_ followed by base64 of 32 bytes.");
  }
}
