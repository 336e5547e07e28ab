import { eq } from "drizzle-orm";
import { endpointSecret } from "../db/schema/endpoints.ts";
import { lockEndpoint, saveEndpoint } from "../endpoints/lock.ts";
import { operation } from "../operation.ts";
import { findSecretRow, revoked, secretRef, secretSchema, toSecret } from "./resource.ts";

export const revokeSecret = operation({
  name: "secret.revoke",
  summary: "Stop signing with a secret at once",
  permission: "webhooks.admin",
  input: secretRef,
  output: secretSchema,
  async run({ db, audit }, ref) {
    const row = await lockEndpoint(db, ref);
    const secret = await findSecretRow(db, ref);
    if (secret.state === "revoked") return toSecret(secret);

    await db.update(endpointSecret).set(revoked).where(eq(endpointSecret.id, secret.id));
    await saveEndpoint(db, row.id);
    await audit(row, { secretId: secret.id, fingerprint: secret.fingerprint });
    return toSecret(await findSecretRow(db, ref));
  },
});
