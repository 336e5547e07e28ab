import { z } from "zod";
import { subscription } from "../db/schema/endpoints.ts";
import { operation } from "../operation.ts";
import { notFound } from "../problem.ts";
import { lockRouting } from "../queue/locks.ts";
import { subscriptionRef } from "./fields.ts";
import { isSubscription } from "./resource.ts";

export const deleteSubscription = operation({
  name: "subscription.delete",
  summary: "Delete a subscription, leaving the deliveries that it made",
  permission: "webhooks.manage",
  input: subscriptionRef,
  output: z.object({ id: z.string() }),
  async run({ db, audit }, ref) {
    await lockRouting(db.sql, ref.tenantId);
    const [row] = await db.delete(subscription).where(isSubscription(ref)).returning();
    if (!row) throw notFound("subscription");
    await audit(row, { endpointId: row.endpointId, eventTypes: row.eventTypes });
    return { id: row.id };
  },
});
