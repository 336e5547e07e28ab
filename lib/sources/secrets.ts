import type { SourceRow } from "../db/schema/sources.ts";
import type { Keyring } from "../signing/keyring.ts";

/** Binds a ciphertext to its source, so that one copied to another row does not open. */
export function secretsContext(sourceId: string): string {
  return `${sourceId}.secrets`;
}

export function sealSecrets(keyring: Keyring, sourceId: string, secrets: unknown): string {
  return keyring.encrypt(JSON.stringify(secrets), secretsContext(sourceId));
}

/** The `secrets` of the source's draft, or null if it had none. */
export function readSecrets<Secrets>(keyring: Keyring, source: Pick<SourceRow, "id" | "encryptedSecrets">): Secrets {
  return JSON.parse(
    source.encryptedSecrets ? keyring.decrypt(source.encryptedSecrets, secretsContext(source.id)) : "null",
  );
}
