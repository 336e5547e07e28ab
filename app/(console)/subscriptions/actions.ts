"use server";

import { viewOf, withFilter } from "@/app/_forms/subscription.ts";
import { act } from "@/app/_server/call.ts";
import type { Settings } from "@/components/subscriptions/draft.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import type { EndpointRef } from "@/lib/endpoints/lock.ts";
import { createSubscription } from "@/lib/subscriptions/create.ts";
import { deleteSubscription } from "@/lib/subscriptions/delete.ts";
import type { SubscriptionRef } from "@/lib/subscriptions/fields.ts";
import { previewSubscription } from "@/lib/subscriptions/preview.ts";
import type { Subscription } from "@/lib/subscriptions/resource.ts";
import { updateSubscription } from "@/lib/subscriptions/update.ts";
import { loadCatalogue } from "./catalogue.tsx";

function asView(result: ActionResult<Subscription>) {
  return result.ok ? { ...result, data: viewOf(result.data) } : result;
}

export async function createSubscriptionAction(ref: EndpointRef, { eventTypes = [], ...given }: Settings) {
  return asView(await withFilter(given, (settings) => act(createSubscription, { ...settings, eventTypes, ...ref })));
}

export async function updateSubscriptionAction(ref: SubscriptionRef, changes: Settings & { active?: boolean }) {
  return asView(await withFilter(changes, (settings) => act(updateSubscription, { ...settings, ...ref })));
}

export async function deleteSubscriptionAction(ref: SubscriptionRef) {
  return act(deleteSubscription, ref);
}

export async function readCatalogueAction(tenantId: string) {
  return loadCatalogue(tenantId);
}

export async function previewSubscriptionAction(tenantId: string, { eventTypes, ...given }: Settings) {
  return withFilter(given, (settings) => act(previewSubscription, { ...settings, eventTypes, tenantId, limit: 8 }));
}
