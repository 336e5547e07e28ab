import { and, desc, gte, lt } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, equalsIfGiven } from "../db/conditions.ts";
import { auditEntry } from "../db/schema/tenancy.ts";
import { idRange, timeRangeFields } from "../events/time-range.ts";
import { storableText, tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";

const auditEntrySchema = z
  .object({
    id: z.string(),
    tenantId: z.string().nullable(),
    actor: z.string(),
    action: z.string(),
    targetId: z.string().nullable(),
    details: z.record(z.string(), z.unknown()),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "AuditEntry" });

const exactText = storableText(400).trim().optional();

export const listAuditEntries = operation({
  name: "audit.list",
  summary: "List who changed or revealed what",
  permission: "webhooks.view",
  // The record of a tenant's deletion is read after it.
  acceptsUnknownTenant: true,
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    actor: exactText,
    action: exactText.describe("Such as `secret.reveal`."),
    targetId: exactText,
    ...timeRangeFields,
    ...pageFields,
  }),
  output: pageSchema(auditEntrySchema),
  async run({ db }, { limit, ...input }) {
    const { first, end } = idRange("aud", input);
    const rows = await db
      .select()
      .from(auditEntry)
      .where(
        and(
          equalsIfGiven(auditEntry.tenantId, input.tenantId),
          equalsIfGiven(auditEntry.actor, input.actor),
          equalsIfGiven(auditEntry.action, input.action),
          equalsIfGiven(auditEntry.targetId, input.targetId),
          first ? gte(auditEntry.id, first) : undefined,
          end ? lt(auditEntry.id, end) : undefined,
          afterIdCursor(auditEntry.id, "aud", input.cursor),
        ),
      )
      .orderBy(desc(auditEntry.id))
      .limit(limit + 1);
    const entries = rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
    return toPage(entries, limit, ({ id }) => id);
  },
});
