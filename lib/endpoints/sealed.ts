import type { EndpointRow } from "../db/schema/endpoints.ts";
import type { TlsIdentity } from "../egress/tls.ts";
import type { Keyring } from "../signing/keyring.ts";

/** Binds a ciphertext to its endpoint and its purpose, so that one copied to another row or column does not open. */
export function sealContext(endpointId: string, part: "secret" | "headers" | "tls" | "legacy_secret"): string {
  return `${endpointId}.${part}`;
}

type SealedColumns = Pick<EndpointRow, "id" | "encryptedHeaders" | "encryptedTls" | "encryptedLegacySecret">;

/** Headers and the TLS identity are encrypted as JSON, and secrets as they are. */
export function unseal(keyring: Keyring, row: SealedColumns) {
  const open = (ciphertext: string | null, part: Parameters<typeof sealContext>[1]) =>
    ciphertext === null ? undefined : keyring.decrypt(ciphertext, sealContext(row.id, part));
  const tls = open(row.encryptedTls, "tls");
  return {
    headers: JSON.parse(open(row.encryptedHeaders, "headers") ?? "{}") as Record<string, string>,
    tls: tls === undefined ? undefined : (JSON.parse(tls) as TlsIdentity),
    legacySecret: open(row.encryptedLegacySecret, "legacy_secret"),
  };
}
