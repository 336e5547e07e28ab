import type { Route } from "../route.ts";

export const eventTypeRoutes: Route[] = [];
