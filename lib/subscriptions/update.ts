import { now } from "../db/schema/columns.ts";
import { subscription } from "../db/schema/endpoints.ts";
import { operation } from "../operation.ts";
import { lockRouting } from "../queue/locks.ts";
import { checkChange, checkSettings, recordWhoChoseTypes } from "./access.ts";
import { auditedSettings, subscriptionRef, subscriptionSettings } from "./fields.ts";
import { findSubscription, isSubscription, subscriptionSchema } from "./resource.ts";
import { restricts } from "./restricts.ts";

export const updateSubscription = operation({
  name: "subscription.update",
  summary: "Change the given fields of a subscription",
  permission: "webhooks.manage",
  input: subscriptionRef.extend(subscriptionSettings.shape),
  output: subscriptionSchema,
  async run(context, { tenantId, subscriptionId, ...settings }) {
    const { db, audit, principal } = context;
    const ref = { tenantId, subscriptionId };
    await lockRouting(db.sql, tenantId);
    await checkChange(context, await findSubscription(db, ref), settings);
    await checkSettings(context, tenantId, settings);
    if (settings.eventTypes) await recordWhoChoseTypes(context, subscriptionId);
    const isCustomerOwned = principal.isPortal ? true : restricts(settings) ? false : undefined;
    await db
      .update(subscription)
      .set({ ...settings, isCustomerOwned, updatedAt: now })
      .where(isSubscription(ref));
    const updated = await findSubscription(db, ref);
    await audit(updated, auditedSettings(settings));
    return updated;
  },
});
