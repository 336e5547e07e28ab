import { emptyGroup, groupOf } from "@/components/filters/draft.ts";
import type { Settings, SubscriptionView } from "@/components/subscriptions/draft.ts";
import type { ActionResult } from "@/components/ui/result.ts";
import { parseExact } from "@/lib/json/exact.ts";
import type { Subscription } from "@/lib/subscriptions/resource.ts";
import { withJsonFields } from "./json-fields.ts";

export function viewOf({ filter, ...subscription }: Subscription): SubscriptionView {
  return { ...subscription, filter: filter ? groupOf(parseExact(filter.text)) : emptyGroup };
}

export function withFilter<Data>(
  { filter, ...rest }: Settings,
  run: (settings: object) => Promise<ActionResult<Data>>,
) {
  return filter === undefined ? run(rest) : withJsonFields({ filter }, (parsed) => run({ ...rest, ...parsed }));
}
