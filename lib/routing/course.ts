import { type SourceRules, unregistered } from "../event-types/catalogue.ts";
import type { Validator } from "../event-types/schema.ts";
import type { RoutableEvent, Routing } from "./plan.ts";
import type { Route } from "./table.ts";

/** All that can be decided without a payload, once for a batch's events of one tenant, type and origin. */
export interface Course {
  routes: Route[];
  source: SourceRules | undefined;
  version: string | null;
  validate: Validator | undefined;
  isHooked: boolean;
  /** About how many times the payload is held in memory. With none, it stays in the database. */
  payloadCopies: number;
}

export function courseOf({ tables, catalogue, hooks, isStrict, isTest }: Routing, event: RoutableEvent): Course {
  const { tenantId, eventType: type, sourceId } = event;
  const source = sourceId === null ? undefined : catalogue.sources.get(sourceId);
  const isInternal = (sourceId !== null && !source) || catalogue.isInternal(type, null, source);
  const isOutsideReaders = !isInternal && catalogue.isInternal(type, tenantId, source);
  const routes = isOutsideReaders ? [] : (tables.get(tenantId)?.routesFor(event, isInternal) ?? []);

  const isRefused = isStrict && sourceId === null && tenantId !== "system" && catalogue.lacks(type);
  const validate = isTest ? undefined : isRefused ? () => unregistered : orRefusing(() => catalogue.validatorOf(type));
  const isHooked = !isTest && (hooks?.types ?? catalogue.hookedTypes).has(type);

  const ownBodies = routes.filter((route) => isHooked || makesOwnBody(route)).length;
  const isRead = validate !== undefined || routes.some((route) => route.filter || source?.lockColumns.length);
  const version = catalogue.types.get(type)?.version ?? null;
  return { routes, source, version, validate, isHooked, payloadCopies: Math.max(ownBodies, Number(isRead)) };
}

function makesOwnBody({ shape, bounds, destination }: Route): boolean {
  return shape !== null || bounds !== undefined || destination.bodyFormat === "data";
}

/** A stored schema that no longer compiles sets its own events aside, and blocks no others. */
function orRefusing(compile: () => Validator | undefined): Validator | undefined {
  try {
    return compile();
  } catch {
    return () => ({ path: "data", message: "Could not be checked: its type's schema does not compile." });
  }
}
