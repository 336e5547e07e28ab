import type { Subscription } from "@/lib/subscriptions/resource.ts";
import { emptyGroup, type Group, jsonOfFilter } from "../filters/draft.ts";

/** A subscription as a client component can hold it. */
export type SubscriptionView = Omit<Subscription, "filter"> & { filter: Group };

/** What the form holds while it is edited. */
export interface Draft {
  eventTypes: string[];
  filter: Group;
  detail: Subscription["detail"];
  includeFields: string;
  excludeFields: string;
  lockKeys: string;
}

export function draftOf(subscription?: SubscriptionView): Draft {
  const locks = Object.entries(subscription?.lockKeys ?? {});
  return {
    eventTypes: subscription?.eventTypes ?? [],
    filter: subscription?.filter ?? emptyGroup,
    detail: subscription?.detail ?? "full",
    includeFields: subscription?.includeFields?.join("\n") ?? "",
    excludeFields: subscription?.excludeFields?.join("\n") ?? "",
    lockKeys: locks.flatMap(([column, values]) => values.map((value) => `${column} = ${value}`)).join("\n"),
  };
}

function partsOf(text: string, separator: RegExp): string[] | null {
  const parts = text.split(separator).flatMap((part) => part.trim() || []);
  return parts.length > 0 ? parts : null;
}

function lockKeysOf(text: string): Record<string, string[]> | null {
  const byColumn = new Map<string, string[]>();
  for (const line of partsOf(text, /\n/) ?? []) {
    const [column = "", value] = line.split(/\s*=\s*(.*)/);
    byColumn.set(column, [...(byColumn.get(column) ?? []), ...(value ? [value] : [])]);
  }
  return byColumn.size > 0 ? Object.fromEntries(byColumn) : null;
}

/** The operation's fields, with `filter` as JSON text. */
export function settingsOf({ eventTypes, filter, detail, includeFields, excludeFields, lockKeys }: Draft) {
  return {
    eventTypes,
    filter: jsonOfFilter(filter),
    detail,
    includeFields: partsOf(includeFields, /[\n,]/),
    excludeFields: partsOf(excludeFields, /[\n,]/),
    lockKeys: lockKeysOf(lockKeys),
  };
}

export type Settings = Partial<ReturnType<typeof settingsOf>>;

/** An edit sends only what it changed, so it cannot disturb a setting that the form hides or cannot spell. */
export function changesOf(draft: Draft, original: Draft): Settings {
  const before: Record<string, unknown> = settingsOf(original);
  const isChanged = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(settingsOf(draft)).filter(isChanged));
}

export const details = {
  full: { label: "Full", hint: "All of the data." },
  changed_fields: { label: "Changed fields", hint: "Of a table's row, only what changed. Other events go in full." },
  keys_only: { label: "Keys only", hint: "No data but a row's key, for a receiver that looks the rest up." },
};
