import { and, desc, eq, sql } from "drizzle-orm";
import { now } from "../db/schema/columns.ts";
import { endpointSecret } from "../db/schema/endpoints.ts";
import { endpointRef, lockEndpoint, saveEndpoint } from "../endpoints/lock.ts";
import { operation } from "../operation.ts";
import { invalidField, Problem } from "../problem.ts";
import { addSecret, chooseSecret, returnedSecret, secretChoice } from "./add.ts";
import { overlapSecondsSchema } from "./overlap.ts";
import { isUsable, revoked, secretColumns, secretSchema } from "./resource.ts";

/** Each one adds a signature to every request. */
const maxUsableSecrets = 10;

export const rotateSecret = operation({
  name: "secret.rotate",
  summary: "Give an endpoint a new signing secret",
  permission: "webhooks.admin",
  input: endpointRef.extend({
    ...secretChoice.shape,
    overlapSeconds: overlapSecondsSchema.describe(
      "How long the old secrets sign beside the new one. Zero revokes them, as after a leak.",
    ),
  }),
  output: secretSchema.extend(returnedSecret),
  async run(context, input) {
    const { db, principal, audit } = context;
    const { overlapSeconds, returnSecret } = input;
    const row = await lockEndpoint(db, input);
    const ofEndpoint = eq(endpointSecret.endpointId, row.id);
    const earlier = await db
      .select(secretColumns)
      .from(endpointSecret)
      .where(ofEndpoint)
      .orderBy(desc(endpointSecret.id));
    const chosen = chooseSecret(principal, input, earlier[0]?.kind);

    const overlapEnd = sql`least(${endpointSecret.expiresAt}, ${now} + make_interval(secs => ${overlapSeconds}::int))`;
    const { count: replaced } = await db
      .update(endpointSecret)
      .set(overlapSeconds === 0 ? revoked : { expiresAt: overlapEnd })
      .where(and(ofEndpoint, isUsable));
    if (overlapSeconds > 0 && replaced >= maxUsableSecrets) {
      throw new Problem("limit_reached", `At most ${maxUsableSecrets} secrets can sign at once. Revoke one first.`);
    }

    const added = await addSecret(context, row, chosen);
    const isRevokedNow = ({ state }: (typeof earlier)[number]) => overlapSeconds === 0 || state === "revoked";
    if (added.fingerprint && earlier.some((old) => old.fingerprint === added.fingerprint && isRevokedNow(old))) {
      throw invalidField("secret", "This endpoint has had this secret, and a revoked secret cannot come back.");
    }
    await saveEndpoint(db, row.id);
    await audit(row, { secretId: added.id, fingerprint: added.fingerprint, overlapSeconds, returnSecret });
    return { ...added, ...(returnSecret && { secret: chosen.value }) };
  },
});
