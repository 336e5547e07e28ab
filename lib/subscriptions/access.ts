import { and, eq } from "drizzle-orm";
import { demandInstanceAdmin } from "../access/demand.ts";
import { isInstanceAdmin } from "../access/principal.ts";
import { publicSubscription } from "../db/schema/catalogue.ts";
import { subscription } from "../db/schema/endpoints.ts";
import type { EndpointRef } from "../endpoints/lock.ts";
import { loadCatalogue } from "../event-types/cache.ts";
import { isProcessType } from "../event-types/catalogue.ts";
import type { Context } from "../operation.ts";
import { Problem } from "../problem.ts";
import type { SubscriptionSettings } from "./fields.ts";
import type { Subscription } from "./resource.ts";
import { isSetByAdmin } from "./restricts.ts";

/** Refuses what the principal may not put into a subscription. Routing checks the types again. */
export async function checkSettings(context: Context, tenantId: string, settings: SubscriptionSettings): Promise<void> {
  const { principal } = context;
  if (settings.lockKeys) demandInstanceAdmin(principal, "Setting the keys to record locks");
  if (isInstanceAdmin(principal)) return;
  const internal = await findInternal(context, tenantId, settings.eventTypes ?? []);
  if (internal) demandInstanceAdmin(principal, `Subscribing to ${internal}`);
}

/** Refuses a change to what an admin has granted, unless it only switches the subscription on or off. */
export async function checkChange(
  context: Context,
  before: Subscription,
  changes: SubscriptionSettings,
): Promise<void> {
  const { db, principal } = context;
  checkPortalMayChange(context, before);
  if (isInstanceAdmin(principal) || Object.keys(changes).every((field) => field === "active")) return;
  if (before.lockKeys) demandInstanceAdmin(principal, "Changing a subscription that holds keys to record locks");
  const isGranted = !(await db.$count(publicSubscription, eq(publicSubscription.id, before.id)));
  if (!isGranted) return;
  if (before.eventTypes.some(isMixedGroup) || (await findInternal(context, before.tenantId, before.eventTypes))) {
    demandInstanceAdmin(principal, "Changing a subscription to an internal type");
  }
}

/** Deleting or switching off such a subscription would loosen it too, since it bounds the customer's own. */
export function checkPortalMayChange({ principal }: Context, before: Subscription): void {
  if (principal.isPortal && isSetByAdmin(before)) {
    throw new Problem("forbidden", "An administrator set what this subscription sends, so it cannot be changed here.");
  }
}

/** An endpoint's subscriptions go with it, and with them the bounds that an admin set. */
export async function checkPortalMayDelete({ db, principal }: Context, ref: EndpointRef): Promise<void> {
  if (!principal.isPortal) return;
  const rows = await db
    .select()
    .from(subscription)
    .where(and(eq(subscription.tenantId, ref.tenantId), eq(subscription.endpointId, ref.endpointId)));
  if (rows.some(isSetByAdmin)) {
    throw new Problem(
      "forbidden",
      "An administrator set what this endpoint gets, so it can be paused but not deleted.",
    );
  }
}

/** Call it whenever a subscription's types are set. Only an instance admin's choice can reach internal events. */
export async function recordWhoChoseTypes({ db, principal }: Context, id: string): Promise<void> {
  if (isInstanceAdmin(principal)) await db.delete(publicSubscription).where(eq(publicSubscription.id, id));
  else await db.insert(publicSubscription).values({ id }).onConflictDoNothing();
}

/** Anyone may name such a group, and gets its published types. An instance admin's choice gets the internal ones too. */
function isMixedGroup(pattern: string): boolean {
  return pattern === "inbound.*" || (isProcessType(pattern) && pattern.endsWith("*"));
}

async function findInternal({ db }: Context, tenantId: string, patterns: string[]): Promise<string | undefined> {
  const catalogue = await loadCatalogue(db.sql);
  return patterns.find(
    (pattern) => !isMixedGroup(pattern) && catalogue.isInternal(pattern, tenantId, catalogue.sourceNamedBy(pattern)),
  );
}
