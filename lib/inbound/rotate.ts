import { eq } from "drizzle-orm";
import { onlyRow } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { source } from "../db/schema/sources.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { overlapSecondsSchema } from "../secrets/overlap.ts";
import { sourceRef } from "../sources/fields.ts";
import { findSourceRow } from "../sources/find.ts";
import { sourceSchema, toSource } from "../sources/resource.ts";
import { readSecrets, sealSecrets } from "../sources/secrets.ts";
import type { InboundConfig } from "./kind.ts";
import { checkSecret, type InboundSecrets, secretField } from "./secrets.ts";

export const rotateSourceSecret = operation({
  name: "source.rotate_secret",
  summary: "Give an inbound source a new secret",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: sourceRef.extend({
    secret: secretField,
    overlapSeconds: overlapSecondsSchema.describe(
      "How long the old secret stays valid beside the new one. Zero ends it, as after a leak.",
    ),
  }),
  output: sourceSchema,
  async run(context, { sourceId, secret, overlapSeconds }) {
    const { db, keyring, audit } = context;
    const row = await findSourceRow(db, sourceId, { lock: true });
    if (row.kind !== "inbound") throw new Problem("invalid_state", "Only an inbound source has a secret to rotate.");
    const config = row.config as InboundConfig;
    const old = readSecrets<InboundSecrets | null>(keyring, row);
    const current = checkSecret(config.scheme, secret);

    // Repeating a rotation must neither drop the secret that it replaced nor give that more time.
    const isRepeat = current === old?.current;
    const previous = overlapSeconds === 0 ? undefined : isRepeat ? old.previous : old?.current;
    const { overlapEnd } = onlyRow(
      await db.sql<{ overlapEnd: Date }[]>`
        select least(
          webhooks.now() + make_interval(secs => ${overlapSeconds}::int),
          ${isRepeat ? config.previousSecretExpiresAt : null}::text::timestamptz) as overlap_end`,
    );
    const values = {
      config: { ...config, previousSecretExpiresAt: previous ? overlapEnd.toISOString() : null },
      encryptedSecrets: sealSecrets(keyring, sourceId, { current, previous } satisfies InboundSecrets),
      updatedAt: now,
    };
    const saved = onlyRow(await db.update(source).set(values).where(eq(source.id, sourceId)).returning());
    await audit({ id: sourceId, tenantId: null }, { name: row.name, overlapSeconds });
    return toSource(context, saved);
  },
});
