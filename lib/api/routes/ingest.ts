import type { Route } from "../route.ts";

export const ingestRoutes: Route[] = [];
