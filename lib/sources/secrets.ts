import type { SourceRow } from "../db/schema/sources.ts";
import type { Keyring } from "../signing/keyring.ts";

export function sealSecrets(keyring: Keyring, sourceId: string, secrets: unknown): string {
  return keyring.encrypt(JSON.stringify(secrets), `${sourceId}.secrets`);
}

/** The `secrets` of the source's draft, or null if it had none. */
export function readSecrets<Secrets>(keyring: Keyring, source: Pick<SourceRow, "id" | "encryptedSecrets">): Secrets {
  return JSON.parse(
    source.encryptedSecrets ? keyring.decrypt(source.encryptedSecrets, `${source.id}.secrets`) : "null",
  );
}
