import { sealContext } from "../../lib/endpoints/sealed.ts";
import type { Keyring } from "../../lib/signing/keyring.ts";
import { parseSecret } from "../../lib/signing/secret.ts";

export interface StoredSecret {
  encryptedSecret: string | null;
  environmentVariable: string | null;
  expiresAt: number | null;
}

/** Leaves out an environment secret whose variable is unset here, or does not hold a secret. */
export function openSecrets(keyring: Keyring, endpointId: string, stored: StoredSecret[]): string[] {
  return stored.flatMap(({ encryptedSecret, environmentVariable }) => {
    if (encryptedSecret) return keyring.decrypt(encryptedSecret, sealContext(endpointId, "secret"));
    const parsed = parseSecret(process.env[environmentVariable ?? ""] ?? "");
    return "secret" in parsed ? parsed.secret : [];
  });
}
