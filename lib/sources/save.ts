import { eq } from "drizzle-orm";
import { z } from "zod";
import { onlyRow } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { type SourceRow, source } from "../db/schema/sources.ts";
import { parseInput } from "../input.ts";
import { type Context, operation } from "../operation.ts";
import { invalidField, Problem } from "../problem.ts";
import { sourceRef, sourceSettings } from "./fields.ts";
import { findSourceRow } from "./find.ts";
import type { SourceDraft } from "./kind.ts";
import { kindNames, kindOf, sourceKinds } from "./kinds.ts";
import { sourceSchema, toSource } from "./resource.ts";
import { sealSecrets } from "./secrets.ts";

export const createSource = operation({
  name: "source.create",
  summary: "Watch a table, open an inbound URL or consume a broker's topic",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.looseObject({ kind: z.enum(kindNames), ...sourceSettings.shape }).meta(fieldsByKind("createInput")),
  output: sourceSchema,
  async run(context, { kind, active, published, readers, lockColumns, ...ownFields }) {
    const { create, createInput } = kindOf({ kind });
    const { secrets, ...draft } = await create(context, parseInput(createInput, ownFields));
    const [row] = await context.db
      .insert(source)
      .values({ kind, ...draft })
      .onConflictDoNothing()
      .returning();
    if (!row) throw new Problem("already_exists", `A source named ${draft.name} already exists.`);
    return save(context, row, { active, published, readers, lockColumns }, { secrets }, ownFields);
  },
});

export const updateSource = operation({
  name: "source.update",
  summary: "Change the given fields of a source",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: z.looseObject({ ...sourceRef.shape, ...sourceSettings.shape }).meta(fieldsByKind("updateInput")),
  output: sourceSchema,
  async run(context, { sourceId, active, published, readers, lockColumns, ...ownFields }) {
    const row = await findSourceRow(context.db, sourceId, { lock: true });
    const { update, updateInput } = kindOf(row);
    const changes = await update(context, row, parseInput(updateInput, ownFields));
    return save(context, row, { active, published, readers, lockColumns }, changes, ownFields);
  },
});

async function save(
  context: Context,
  { id, kind }: SourceRow,
  settings: z.output<typeof sourceSettings>,
  { secrets, ...changes }: Partial<SourceDraft>,
  ownFields: object,
) {
  const { db, keyring, audit } = context;
  if (kind !== "table" && settings.lockColumns?.length) throw invalidField("lockColumns", "Only a table has columns.");
  const encryptedSecrets = secrets === undefined ? undefined : sealSecrets(keyring, id, secrets);
  const values = { ...settings, ...changes, encryptedSecrets, updatedAt: now };
  const row = onlyRow(await db.update(source).set(values).where(eq(source.id, id)).returning());
  await kindOf(row).afterSave?.(context, row);
  // Only the names of the kind's fields, since any of them may hold a secret.
  await audit({ id, tenantId: null }, { kind, name: row.name, ...settings, fields: Object.keys(ownFields) });
  // Read again, since the kind may have completed the row.
  return toSource(context, await findSourceRow(db, id));
}

/** Each kind checks its own fields. This states them in the OpenAPI document. */
function fieldsByKind(input: "createInput" | "updateInput") {
  const anyOf = kindNames.map((title) => {
    const { properties, required } = z.toJSONSchema(sourceKinds[title][input], { io: "input", unrepresentable: "any" });
    return { title, properties, required };
  });
  return { anyOf };
}
