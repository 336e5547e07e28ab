import { z } from "zod";
import { onlyRow } from "../db/database.ts";
import { countScanned, reachOf } from "../db/scan.ts";
import { bulkOperation, deliveryActions } from "../db/schema/bulk.ts";
import { now } from "../db/schema/columns.ts";
import { countDeliveries, countDeliveriesWithin } from "../deliveries/filter.ts";
import { findEndpointRow } from "../endpoints/lock.ts";
import { seesInternal } from "../event-types/visibility.ts";
import { eventMatches, scanEvents } from "../events/filter.ts";
import { timeRangeFields } from "../events/time-range.ts";
import { tenantIdSchema } from "../input.ts";
import { type Context, isAllowed, operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { deliverySelectionSchema, eventSelectionSchema, rules } from "./actions.ts";
import { type BulkOperation, bulkOperationSchema, toBulkOperation } from "./operations.ts";

const dryRun = z.boolean().default(false).describe("Only count.");
const countOrOperation = z.union([
  bulkOperationSchema,
  z.object({ count: z.number(), atLeast: z.literal(true).optional().describe("Older rows were not counted.") }),
]);

export const bulkDeliveries = operation({
  name: "delivery.bulk",
  summary: "Send now, replay, cancel or delete every delivery that matches a filter",
  permission: "webhooks.manage",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    action: z.enum(deliveryActions),
    filter: deliverySelectionSchema,
    dryRun,
  }),
  output: countOrOperation,
  async run(context, { tenantId, action, dryRun, ...input }) {
    const filter = { ...input.filter, ...scopeOf(context) };
    const { single, statuses } = rules[action];
    if (!isAllowed(context.principal, single)) {
      const { isPortal } = context.principal;
      throw new Problem(
        "forbidden",
        isPortal ? `The portal cannot ${action} deliveries.` : `This needs ${single.permission}.`,
      );
    }
    const selection = { ...filter, tenantId, statuses };
    if (dryRun) return countDeliveriesWithin(context.db.sql, selection, reachOf());
    const total = await countDeliveries(context.db.sql, selection);
    return start(context, { tenantId: tenantId ?? null, action, filter, total });
  },
});

export const replayEvents = operation({
  name: "event.replay_range",
  summary: "Replay the events of a time range, to backfill a new or corrected subscription",
  permission: "webhooks.manage",
  input: eventSelectionSchema.extend({ tenantId: tenantIdSchema, since: timeRangeFields.since.unwrap(), dryRun }),
  output: countOrOperation,
  async run(context, { tenantId, dryRun, ...selection }) {
    const filter = { ...selection, ...scopeOf(context) };
    const { db } = context;
    if (filter.endpointId) await findEndpointRow(db, { tenantId, endpointId: filter.endpointId });
    if (dryRun)
      return countScanned(db.sql, scanEvents(db.sql, { ...filter, tenantId }, { reach: reachOf(), limit: null }));
    const { count } = onlyRow(
      await db.sql<{ count: number }[]>`
        select count(*)::int from webhooks.event where ${eventMatches(db.sql, { ...filter, tenantId })}`,
    );
    return start(context, { tenantId, action: "replay-events", filter, total: count });
  },
});

function scopeOf({ principal }: Context) {
  return seesInternal(principal) ? {} : { onlyPublic: true };
}

type Work = Pick<BulkOperation, "tenantId" | "action" | "filter" | "total">;

async function start({ db, audit, principal }: Context, work: Work): Promise<BulkOperation> {
  const nothingToDo = work.total === 0 && ({ status: "completed", finishedAt: now } as const);
  const row = onlyRow(
    await db
      .insert(bulkOperation)
      .values({ ...work, actor: principal.actor, ...nothingToDo })
      .returning(),
  );
  await audit(row, { action: work.action, filter: work.filter, total: work.total });
  return toBulkOperation(row);
}
