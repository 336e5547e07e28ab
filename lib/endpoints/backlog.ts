import { eq } from "drizzle-orm";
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
      return cancel(context.db.sql, await backlog(context.db, ref).limit(batchSize));
    });
  }
  return atomically(async (context) => {
    const row = await lockEndpoint(context.db, ref);
    return finish(context, row, cancelled + (await cancel(context.db.sql, await backlog(context.db, ref))));
  });
}

function backlog(db: Database, { endpointId }: EndpointRef) {
  return db
    .select({ id: queue.deliveryId, tenantId: queue.tenantId, endpointId: queue.endpointId })
    .from(queue)
    .where(eq(queue.endpointId, endpointId));
}
