import { and, arrayOverlaps, desc } from "drizzle-orm";
import { z } from "zod";
import { afterIdCursor, anyContains, equalsIfGiven } from "../db/conditions.ts";
import { endpoint, subscription } from "../db/schema/endpoints.ts";
import { idSchema } from "../ids.ts";
import { eventTypeSchema, storableText, tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { patternsMatching } from "../routing/type-patterns.ts";
import { subscriptionRef } from "./fields.ts";
import { findSubscription, selectSubscriptions, subscriptionSchema, toSubscription } from "./resource.ts";

export const getSubscription = operation({
  name: "subscription.get",
  summary: "Get a subscription",
  permission: "webhooks.view",
  input: subscriptionRef,
  output: subscriptionSchema,
  run: ({ db }, ref) => findSubscription(db, ref),
});

export const listSubscriptions = operation({
  name: "subscription.list",
  summary: "List subscriptions",
  permission: "webhooks.view",
  input: z.strictObject({
    tenantId: tenantIdSchema.optional(),
    endpointId: idSchema("ep").optional(),
    eventType: eventTypeSchema.optional().describe("Those that match this type, also by a wildcard."),
    active: z.boolean().optional(),
    search: storableText(2048).trim().optional().describe("Part of the endpoint's name or URL."),
    ...pageFields,
  }),
  output: pageSchema(subscriptionSchema),
  async run({ db }, { eventType, limit, ...input }) {
    const rows = await selectSubscriptions(db)
      .where(
        and(
          equalsIfGiven(subscription.tenantId, input.tenantId),
          equalsIfGiven(subscription.endpointId, input.endpointId),
          equalsIfGiven(subscription.active, input.active),
          eventType ? arrayOverlaps(subscription.eventTypes, patternsMatching(eventType)) : undefined,
          anyContains([endpoint.name, endpoint.url], input.search),
          afterIdCursor(subscription.id, "sub", input.cursor),
        ),
      )
      .orderBy(desc(subscription.id))
      .limit(limit + 1);
    return toPage(rows.map(toSubscription), limit, ({ id }) => id);
  },
});
