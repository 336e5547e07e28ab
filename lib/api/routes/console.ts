import { search } from "../../search/search.ts";
import { getAttention } from "../../stats/attention.ts";
import { getEndpointStats, getStats } from "../../stats/read.ts";
import { createUser, deleteUser, listUsers, updateUser } from "../../users/manage.ts";
import { route } from "../route.ts";

export const consoleRoutes = [
  route("get", "/users", listUsers),
  route("post", "/users", createUser, { status: 201 }),
  route("patch", "/users/{userId}", updateUser),
  route("delete", "/users/{userId}", deleteUser, { status: 204 }),
  route("get", "/stats", getStats),
  route("get", "/stats/attention", getAttention),
  route("get", "/tenants/{tenantId}/stats", getStats),
  route("get", "/tenants/{tenantId}/endpoints/{endpointId}/stats", getEndpointStats),
  route("get", "/search", search),
];
