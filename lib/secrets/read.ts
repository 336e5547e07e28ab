import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor } from "../db/conditions.ts";
import { endpointSecret } from "../db/schema/endpoints.ts";
import { endpointRef, findEndpointRow } from "../endpoints/lock.ts";
import { sealContext } from "../endpoints/sealed.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { Problem } from "../problem.ts";
import { demandSecretAccess } from "./add.ts";
import { findSecretRow, secretColumns, secretRef, secretSchema, toSecret } from "./resource.ts";

export const listSecrets = operation({
  name: "secret.list",
  summary: "List an endpoint's secrets, without their values",
  permission: "webhooks.view",
  input: endpointRef.extend(pageFields),
  output: pageSchema(secretSchema),
  async run({ db }, { limit, cursor, ...ref }) {
    await findEndpointRow(db, ref);
    const rows = await db
      .select(secretColumns)
      .from(endpointSecret)
      .where(and(eq(endpointSecret.endpointId, ref.endpointId), afterIdCursor(endpointSecret.id, "sec", cursor)))
      .orderBy(desc(endpointSecret.id))
      .limit(limit + 1);
    return toPage(rows.map(toSecret), limit, ({ id }) => id);
  },
});

export const revealSecret = operation({
  name: "secret.reveal",
  summary: "Show a secret's value",
  permission: "webhooks.admin",
  input: secretRef,
  output: z.object({ secret: z.string() }),
  async run({ db, keyring, principal, audit }, ref) {
    demandSecretAccess(principal, ref.tenantId);
    const row = await findSecretRow(db, ref);
    if (row.encryptedSecret === null) {
      const reason =
        row.state === "revoked" ? "was revoked, and its value erased" : "lives in the workers' environment";
      throw new Problem("invalid_state", `This secret ${reason}.`);
    }
    await audit({ id: row.endpointId, tenantId: row.tenantId }, { secretId: row.id, fingerprint: row.fingerprint });
    return { secret: keyring.decrypt(row.encryptedSecret, sealContext(row.endpointId, "secret")) };
  },
});
