import { createTenant } from "../../tenants/create.ts";
import { deleteTenant } from "../../tenants/delete.ts";
import { getTenant, listTenants } from "../../tenants/read.ts";
import { updateTenant } from "../../tenants/update.ts";
import { route } from "../route.ts";

export const tenantRoutes = [
  route("post", "/tenants", createTenant, { status: 201 }),
  route("get", "/tenants", listTenants),
  route("get", "/tenants/{tenantId}", getTenant),
  route("patch", "/tenants/{tenantId}", updateTenant),
  route("delete", "/tenants/{tenantId}", deleteTenant, { status: 204 }),
];
