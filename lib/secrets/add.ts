import { z } from "zod";
import { demandAdmin, demandInstanceAdmin } from "../access/demand.ts";
import type { Principal } from "../access/principal.ts";
import { onlyRow } from "../db/database.ts";
import { type EndpointRow, endpointSecret } from "../db/schema/endpoints.ts";
import { sealContext } from "../endpoints/sealed.ts";
import type { Context } from "../operation.ts";
import { invalidField } from "../problem.ts";
import { fingerprint, generateSecret, parseSecret, publicKeyOf, type SecretKind } from "../signing/secret.ts";
import { secretColumns, signatureKindSchema, toSecret } from "./resource.ts";

/** Where a new secret comes from, at an endpoint's creation or a rotation. By default it is generated. */
export const secretChoice = z.object({
  secret: z.string().max(1024).optional().describe("A `whsec_` secret or a `whsk_` key to import."),
  secretEnvironmentVariable: z
    .string()
    .trim()
    .regex(/^WEBHOOKS_ENDPOINT_SECRET_\w{1,100}$/, "Must be the name of a WEBHOOKS_ENDPOINT_SECRET_* variable.")
    .optional()
    .describe("The variable in the workers' environment that holds the secret."),
  signatureKind: signatureKindSchema.optional(),
  returnSecret: z.boolean().default(false).describe("Whether the reply shows the secret."),
});

type SecretChoice = z.output<typeof secretChoice>;

export const returnedSecret = { secret: z.string().optional().describe("Only with `returnSecret`.") };

interface NewSecret {
  kind: SecretKind;
  value?: string;
  environmentVariable?: string;
}

export function demandSecretAccess(principal: Principal, tenantId: string): void {
  if (tenantId === "system") demandInstanceAdmin(principal, "Reading a secret of the system tenant");
}

export function chooseSecret(
  principal: Principal,
  { tenantId, secret, secretEnvironmentVariable, signatureKind, returnSecret }: SecretChoice & { tenantId: string },
  defaultKind: SecretKind = "v1",
): NewSecret {
  const kind = signatureKind ?? defaultKind;
  if (returnSecret) demandSecretAccess(principal, tenantId);

  if (secretEnvironmentVariable !== undefined) {
    demandInstanceAdmin(principal, "Naming an environment secret");
    if (secret !== undefined) throw invalidField("secret", "Give either this or secretEnvironmentVariable.");
    if (returnSecret) throw invalidField("returnSecret", "The value of an environment secret is never shown.");
    return { kind, environmentVariable: secretEnvironmentVariable };
  }
  if (secret === undefined) return { kind, value: generateSecret(kind) };

  demandAdmin(principal, "Importing a secret");
  const parsed = parseSecret(secret);
  if ("error" in parsed) throw invalidField("secret", parsed.error);
  if (signatureKind && signatureKind !== parsed.kind) {
    throw invalidField("signatureKind", `The given secret makes ${parsed.kind} signatures.`);
  }
  return { kind: parsed.kind, value: parsed.secret };
}

export async function addSecret(
  { db, keyring }: Context,
  { id: endpointId, tenantId }: Pick<EndpointRow, "id" | "tenantId">,
  { kind, value, environmentVariable }: NewSecret,
) {
  const stored = value && {
    encryptedSecret: keyring.encrypt(value, sealContext(endpointId, "secret")),
    fingerprint: fingerprint(value),
    publicKey: publicKeyOf(value),
  };
  const rows = await db
    .insert(endpointSecret)
    .values({ tenantId, endpointId, kind, environmentVariable, ...stored })
    .returning(secretColumns);
  return toSecret(onlyRow(rows));
}
