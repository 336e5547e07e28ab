import { emptyGroup, groupOf } from "@/components/filters/draft.ts";
import type { SubscriptionView } from "@/components/subscriptions/draft.ts";
import { parseExact } from "@/lib/json/exact.ts";
import type { Subscription } from "@/lib/subscriptions/resource.ts";

export function viewOf({ filter, ...subscription }: Subscription): SubscriptionView {
  return { ...subscription, filter: filter ? groupOf(parseExact(filter.text)) : emptyGroup };
}
