import { eq } from "drizzle-orm";
import { z } from "zod";
import { now } from "../db/schema/columns.ts";
import { source } from "../db/schema/sources.ts";
import { operation } from "../operation.ts";
import { sourceRef } from "./fields.ts";
import { findSourceRow } from "./find.ts";
import { kindOf } from "./kinds.ts";

export const deleteSource = operation({
  name: "source.delete",
  summary: "Remove a source. The events that it made stay",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: sourceRef,
  output: z.object({ id: z.string() }),
  async run(context, { sourceId }) {
    const { db, audit } = context;
    const row = await findSourceRow(db, sourceId, { lock: true });
    await db.update(source).set({ deletedAt: now, encryptedSecrets: null }).where(eq(source.id, sourceId));
    await kindOf(row).afterRemove?.(context, row);
    await audit({ id: sourceId, tenantId: null }, { kind: row.kind, name: row.name });
    return { id: sourceId };
  },
});
