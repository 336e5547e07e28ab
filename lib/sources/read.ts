import { and, desc, isNull } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, equalsIfGiven } from "../db/conditions.ts";
import { source } from "../db/schema/sources.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { sourceRef } from "./fields.ts";
import { findSourceRow } from "./find.ts";
import { kindNames } from "./kinds.ts";
import { sourceSchema, toSource } from "./resource.ts";

export const getSource = operation({
  name: "source.get",
  summary: "Get a source and its state",
  permission: "webhooks.admin",
  instanceOnly: true,
  atomic: false,
  input: sourceRef,
  output: sourceSchema,
  run: async (context, { sourceId }) => toSource(context, await findSourceRow(context.db, sourceId)),
});

export const listSources = operation({
  name: "source.list",
  summary: "List sources",
  permission: "webhooks.admin",
  instanceOnly: true,
  atomic: false,
  input: z.strictObject({ kind: z.enum(kindNames).optional(), ...pageFields }),
  output: pageSchema(sourceSchema),
  async run(context, { kind, cursor, limit }) {
    const rows = await context.db
      .select()
      .from(source)
      .where(and(isNull(source.deletedAt), equalsIfGiven(source.kind, kind), afterIdCursor(source.id, "src", cursor)))
      .orderBy(desc(source.id))
      .limit(limit + 1);
    const page = toPage(rows, limit, ({ id }) => id);
    return { ...page, data: await Promise.all(page.data.map((row) => toSource(context, row))) };
  },
});
