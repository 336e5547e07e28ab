import { z } from "zod";
import type { SourceRow } from "../db/schema/sources.ts";
import type { Context } from "../operation.ts";
import { sourceStateSchema } from "./kind.ts";
import { type KindName, kindNames, kindOf, sourceKinds } from "./kinds.ts";

const commonFields = z.object({
  id: z.string(),
  name: z.string(),
  tenant: z.string().nullable().describe("Null for a table whose rows name their tenant."),
  active: z.boolean(),
  published: z.boolean(),
  readers: z.array(z.string()).nullable(),
  lockColumns: z.array(z.string()),
  state: sourceStateSchema,
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
});

export type Source = {
  [Kind in KindName]: { kind: Kind } & z.output<typeof commonFields> & z.output<(typeof sourceKinds)[Kind]["resource"]>;
}[KindName];

export const sourceSchema = z
  .union(kindNames.map((kind) => commonFields.extend({ kind: z.literal(kind), ...sourceKinds[kind].resource.shape })))
  .meta({ id: "Source" }) as z.ZodType as z.ZodType<Source>;

export async function toSource(context: Context, row: SourceRow): Promise<Source> {
  const { id, kind, name, tenantId, active, published, readers, lockColumns } = row;
  const { state, ...ownFields } = await kindOf(row).describe(context, row);
  return {
    ...{ id, kind, name, tenant: tenantId, ...ownFields, active, published, readers, lockColumns },
    state: active ? state : { status: "inactive", message: null },
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  } as Source;
}
