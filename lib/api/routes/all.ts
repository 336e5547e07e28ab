import type { Route } from "../route.ts";
import { apiKeyRoutes } from "./api-keys.ts";
import { consoleRoutes } from "./console.ts";
import { deliveryRoutes } from "./deliveries.ts";
import { endpointRoutes } from "./endpoints.ts";
import { eventTypeRoutes } from "./event-types.ts";
import { eventRoutes } from "./events.ts";
import { instanceRoutes } from "./instance.ts";
import { portalRoutes } from "./portal.ts";
import { sourceRoutes } from "./sources.ts";
import { subscriptionRoutes } from "./subscriptions.ts";
import { tenantRoutes } from "./tenants.ts";

export const allRoutes: Route[] = [
  ...eventRoutes,
  ...deliveryRoutes,
  ...endpointRoutes,
  ...subscriptionRoutes,
  ...eventTypeRoutes,
  ...sourceRoutes,
  ...tenantRoutes,
  ...apiKeyRoutes,
  ...portalRoutes,
  ...instanceRoutes,
  ...consoleRoutes,
];
