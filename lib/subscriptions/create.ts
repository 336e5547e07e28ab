import { eq } from "drizzle-orm";
import { onlyRow } from "../db/database.ts";
import { subscription } from "../db/schema/endpoints.ts";
import { endpointRef, findEndpointRow } from "../endpoints/lock.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { lockRouting } from "../queue/locks.ts";
import { auditedSettings, eventTypesSchema, subscriptionSettings } from "./fields.ts";
import { findSubscription, subscriptionSchema } from "./resource.ts";

/** Routing may try every one of them on every event. */
const maxPerEndpoint = 100;

export const createSubscription = operation({
  name: "subscription.create",
  summary: "Subscribe an endpoint to event types",
  permission: "webhooks.manage",
  input: endpointRef.extend({ ...subscriptionSettings.shape, eventTypes: eventTypesSchema }),
  output: subscriptionSchema,
  async run({ db, audit }, input) {
    const { tenantId, endpointId, ...settings } = input;
    await lockRouting(db.sql, tenantId);
    await findEndpointRow(db, input);
    if ((await db.$count(subscription, eq(subscription.endpointId, endpointId))) >= maxPerEndpoint) {
      throw new Problem("limit_reached", `An endpoint can have at most ${maxPerEndpoint} subscriptions.`);
    }
    const row = onlyRow(await db.insert(subscription).values(input).returning());
    await audit(row, { endpointId, ...auditedSettings(settings) });
    return findSubscription(db, { tenantId, subscriptionId: row.id });
  },
});
