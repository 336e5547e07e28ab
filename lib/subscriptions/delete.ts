import { z } from "zod";
import { subscription } from "../db/schema/endpoints.ts";
import { operation } from "../operation.ts";
import { lockRouting } from "../queue/locks.ts";
import { checkPortalMayChange } from "./access.ts";
import { subscriptionRef } from "./fields.ts";
import { findSubscription, isSubscription } from "./resource.ts";

export const deleteSubscription = operation({
  name: "subscription.delete",
  summary: "Delete a subscription, leaving the deliveries that it made",
  permission: "webhooks.manage",
  input: subscriptionRef,
  output: z.object({ id: z.string() }),
  async run(context, ref) {
    const { db, audit } = context;
    await lockRouting(db.sql, ref.tenantId);
    const row = await findSubscription(db, ref);
    checkPortalMayChange(context, row);
    await db.delete(subscription).where(isSubscription(ref));
    await audit(row, { endpointId: row.endpointId, eventTypes: row.eventTypes });
    return { id: row.id };
  },
});
