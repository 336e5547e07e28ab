import { and, eq, isNull, type SQL } from "drizzle-orm";
import type { Database } from "../db/database.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import { queue } from "../db/schema/work.ts";
import type { Context } from "../operation.ts";
import { cancel } from "../queue/transitions.ts";
import { type EndpointRef, findEndpointRow, lockEndpoint } from "./lock.ts";

/** Few enough that the tenant's routing, which waits for each batch, is not held up noticeably. */
const batchSize = 2000;

/**
 * Cancels an endpoint's unfinished deliveries, a batch to a transaction. The last transaction takes whatever is left,
 * late arrivals included, and also runs `finish`: so a flood cannot keep this going, and nothing slips in between.
 */
export async function cancelBacklogThen<Result>(
  { db, atomically }: Context,
  ref: EndpointRef,
  finish: (context: Context, row: EndpointRow, cancelled: number) => Promise<Result>,
): Promise<Result> {
  await findEndpointRow(db, ref);
  let cancelled = 0;
  for (let left = await db.$count(queue, eq(queue.endpointId, ref.endpointId)); left > batchSize; left -= batchSize) {
    cancelled += await atomically(async (context) => {
      await lockEndpoint(context.db, ref);
      return cancel(context.db.sql, await nextBatch(context.db, ref));
    });
  }
  return atomically(async (context) => {
    const row = await lockEndpoint(context.db, ref);
    return finish(context, row, cancelled + (await cancel(context.db.sql, await backlog(context.db, ref))));
  });
}

/** Those that wait their turn go first, since cancelling the head of an ordering key would let the next one be sent. */
async function nextBatch(db: Database, ref: EndpointRef) {
  const waiting = await backlog(db, ref, isNull(queue.dueAt)).limit(batchSize);
  return waiting.length > 0 ? waiting : backlog(db, ref).limit(batchSize);
}

function backlog(db: Database, { endpointId }: EndpointRef, condition?: SQL) {
  return db
    .select({ id: queue.deliveryId, tenantId: queue.tenantId, endpointId: queue.endpointId })
    .from(queue)
    .where(and(eq(queue.endpointId, endpointId), condition));
}
