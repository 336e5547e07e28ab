import { eq } from "drizzle-orm";
import { onlyRow } from "../db/database.ts";
import { subscription } from "../db/schema/endpoints.ts";
import { endpointRef, findEndpointRow } from "../endpoints/lock.ts";
import { type Context, operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { lockRouting } from "../queue/locks.ts";
import { checkSettings, recordWhoChoseTypes } from "./access.ts";
import { auditedSettings, eventTypesSchema, type SubscriptionSettings, subscriptionSettings } from "./fields.ts";
import { findSubscription, subscriptionSchema } from "./resource.ts";

/** Routing may try every one of them on every event. */
const maxPerEndpoint = 100;

type NewSubscription = SubscriptionSettings & { tenantId: string; endpointId: string; eventTypes: string[] };

/** The one way to make a subscription, since it checks who may have it. The caller holds the tenant's routing lock. */
export async function addSubscription(context: Context, fields: NewSubscription) {
  await checkSettings(context, fields.tenantId, fields);
  const values = { ...fields, isCustomerOwned: context.principal.isPortal === true };
  const row = onlyRow(await context.db.insert(subscription).values(values).returning());
  await recordWhoChoseTypes(context, row.id);
  return row;
}

export const createSubscription = operation({
  name: "subscription.create",
  summary: "Subscribe an endpoint to event types",
  permission: "webhooks.manage",
  input: endpointRef.extend({ ...subscriptionSettings.shape, eventTypes: eventTypesSchema }),
  output: subscriptionSchema,
  async run(context, input) {
    const { db, audit } = context;
    const { tenantId, endpointId, ...settings } = input;
    await lockRouting(db.sql, tenantId);
    await findEndpointRow(db, input);
    if ((await db.$count(subscription, eq(subscription.endpointId, endpointId))) >= maxPerEndpoint) {
      throw new Problem("limit_reached", `An endpoint can have at most ${maxPerEndpoint} subscriptions.`);
    }
    const row = await addSubscription(context, input);
    await audit(row, { endpointId, ...auditedSettings(settings) });
    return findSubscription(db, { tenantId, subscriptionId: row.id });
  },
});
