import { createPortalLink, endPortalSessions } from "../../portal/links.ts";
import { route } from "../route.ts";

export const portalRoutes = [
  route("post", "/tenants/{tenantId}/portal-links", createPortalLink, { status: 201 }),
  route("delete", "/tenants/{tenantId}/portal-sessions", endPortalSessions, { status: 204 }),
];
