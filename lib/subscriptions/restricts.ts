import type { SubscriptionSettings } from "./fields.ts";

type Settings = Partial<Record<keyof SubscriptionSettings, unknown>>;

export function restricts(settings: Settings): boolean {
  const { filter, detail = "full", includeFields, excludeFields, lockKeys } = settings;
  return Boolean(filter || lockKeys || detail !== "full" || [includeFields, excludeFields].flat().some(Boolean));
}

/** Such a subscription is beyond a customer's reach. */
export function isSetByAdmin(subscription: Settings & { isCustomerOwned: boolean }): boolean {
  return !subscription.isCustomerOwned && restricts(subscription);
}
