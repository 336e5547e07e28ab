import { fieldsOf } from "@/app/_forms/fields.ts";
import type { Privileges } from "@/components/endpoints/actions.ts";

export const privileges: Privileges = { isAdmin: false, isInstanceAdmin: false, isCustomer: true };

/** A customer's secret is always generated, and shown unless the receiver needs only a public key. */
export function generatedSecretOf(form: FormData) {
  const { signatureKind } = fieldsOf(form);
  return { signatureKind, returnSecret: signatureKind !== "v1a" };
}
