import { type Column, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { endpoint, endpointSecret, subscription } from "../db/schema/endpoints.ts";
import { operation } from "../operation.ts";
import { checkPortalMayDelete } from "../subscriptions/access.ts";
import { cancelBacklogThen } from "./backlog.ts";
import { endpointRef, nextVersion } from "./lock.ts";
import { originOf } from "./target.ts";

export const deleteEndpoint = operation({
  name: "endpoint.delete",
  summary: "Delete an endpoint, and cancel its unfinished deliveries",
  permission: "webhooks.admin",
  atomic: false,
  input: endpointRef,
  output: z.object({ id: z.string() }),
  async run(context, ref) {
    await checkPortalMayDelete(context, ref);
    return cancelBacklogThen(context, ref, async ({ db, audit }, row, cancelled) => {
      await retireEndpoints(db, [row.id]);
      await audit(row, { origin: originOf(row.url), cancelled });
      return { id: row.id };
    });
  },
});

/** The rows stay for their deliveries' history, without their credentials. The caller holds the tenant and the lanes. */
export async function retireEndpoints(db: Database, endpointIds: string[]): Promise<void> {
  const isListed = (column: Column) => sql`${column} = any (${sql.param(endpointIds)}::uuid[])`;
  await db
    .update(endpoint)
    .set({ deletedAt: now, encryptedHeaders: null, encryptedTls: null, encryptedLegacySecret: null, ...nextVersion })
    .where(isListed(endpoint.id));
  await db.delete(endpointSecret).where(isListed(endpointSecret.endpointId));
  await db.delete(subscription).where(isListed(subscription.endpointId));
}
