import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, equalsIfGiven } from "../db/conditions.ts";
import type { Database } from "../db/database.ts";
import { bulkActions, bulkOperation, bulkStatuses } from "../db/schema/bulk.ts";
import { now } from "../db/schema/columns.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { notFound, Problem } from "../problem.ts";

const statusSchema = z.enum(bulkStatuses);

export const bulkOperationSchema = z
  .object({
    id: z.string(),
    tenantId: z.string().nullable(),
    action: z.enum(bulkActions),
    filter: z.record(z.string(), z.unknown()),
    status: statusSchema,
    total: z.number().describe("How many rows matched at the start."),
    processed: z.number().describe("It ends below `total` if rows stopped matching meanwhile."),
    changed: z.number().describe("Deliveries changed, or added by a replay of events."),
    actor: z.string(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
    finishedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "BulkOperation" });

export type BulkOperation = z.output<typeof bulkOperationSchema>;

export function toBulkOperation({ cursor: _, ...row }: typeof bulkOperation.$inferSelect): BulkOperation {
  const { onlyPublic: _scope, ...filter } = row.filter;
  return {
    ...row,
    filter,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}

const oneOperationSchema = z.strictObject({ tenantId: tenantIdSchema.optional(), operationId: idSchema("bulk") });

async function findOperation(db: Database, { tenantId, operationId }: z.output<typeof oneOperationSchema>) {
  const [row] = await db
    .select()
    .from(bulkOperation)
    .where(and(eq(bulkOperation.id, operationId), equalsIfGiven(bulkOperation.tenantId, tenantId)));
  if (!row) throw notFound("bulk operation");
  return toBulkOperation(row);
}

export const getBulkOperation = operation({
  name: "bulk.get",
  summary: "Get a bulk operation and its progress",
  permission: "webhooks.view",
  input: oneOperationSchema,
  output: bulkOperationSchema,
  run: ({ db }, input) => findOperation(db, input),
});

export const listBulkOperations = operation({
  name: "bulk.list",
  summary: "List bulk operations",
  permission: "webhooks.view",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    status: statusSchema.optional(),
    ...pageFields,
  }),
  output: pageSchema(bulkOperationSchema),
  async run({ db }, { tenantId, status, limit, cursor }) {
    const rows = await db
      .select()
      .from(bulkOperation)
      .where(
        and(
          equalsIfGiven(bulkOperation.tenantId, tenantId),
          status && sql`${bulkOperation.status} = ${status}`,
          afterIdCursor(bulkOperation.id, "bulk", cursor),
        ),
      )
      .orderBy(desc(bulkOperation.id))
      .limit(limit + 1);
    return toPage(rows.map(toBulkOperation), limit, ({ id }) => id);
  },
});

export const cancelBulkOperation = operation({
  name: "bulk.cancel",
  summary: "Stop a bulk operation; what it has done stays done",
  permission: "webhooks.manage",
  input: oneOperationSchema,
  output: bulkOperationSchema,
  async run({ db, audit }, input) {
    const [row] = await db
      .update(bulkOperation)
      .set({ status: "cancelled", updatedAt: now, finishedAt: now })
      .where(
        and(
          eq(bulkOperation.id, input.operationId),
          equalsIfGiven(bulkOperation.tenantId, input.tenantId),
          eq(bulkOperation.status, "running"),
        ),
      )
      .returning();
    if (!row)
      throw new Problem("invalid_state", `This operation is already ${(await findOperation(db, input)).status}.`);
    await audit(row, { processed: row.processed });
    return toBulkOperation(row);
  },
});
