import { and, eq, getTableColumns } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../db/database.ts";
import { endpoint, subscription } from "../db/schema/endpoints.ts";
import { RawJson } from "../json/raw.ts";
import { rawJsonSchema } from "../json/raw-schema.ts";
import { notFound } from "../problem.ts";
import type { SubscriptionRef } from "./fields.ts";

export const subscriptionSchema = z
  .object({
    id: z.string(),
    tenantId: z.string(),
    endpointId: z.string(),
    endpointName: z.string().nullable(),
    endpointUrl: z.string().nullable(),
    eventTypes: z.array(z.string()),
    filter: rawJsonSchema.nullable(),
    detail: z.enum(subscription.detail.enumValues),
    includeFields: z.array(z.string()).nullable(),
    excludeFields: z.array(z.string()).nullable(),
    lockKeys: z.record(z.string(), z.array(z.string())).nullable(),
    isCustomerOwned: z.boolean().describe("Made or last shaped through the portal."),
    active: z.boolean(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "Subscription" });

export type Subscription = z.output<typeof subscriptionSchema>;

export function isSubscription({ tenantId, subscriptionId }: SubscriptionRef) {
  return and(eq(subscription.id, subscriptionId), eq(subscription.tenantId, tenantId));
}

export function selectSubscriptions(db: Database) {
  return db
    .select({ ...getTableColumns(subscription), endpointName: endpoint.name, endpointUrl: endpoint.url })
    .from(subscription)
    .innerJoin(endpoint, eq(endpoint.id, subscription.endpointId));
}

export async function findSubscription(db: Database, ref: SubscriptionRef): Promise<Subscription> {
  const [row] = await selectSubscriptions(db).where(isSubscription(ref));
  if (!row) throw notFound("subscription");
  return toSubscription(row);
}

export function toSubscription(row: Awaited<ReturnType<typeof selectSubscriptions>>[number]): Subscription {
  return {
    ...row,
    filter: row.filter === null ? null : new RawJson(row.filter),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
