import { createApiKey } from "../../api-keys/create.ts";
import { listApiKeys } from "../../api-keys/list.ts";
import { revokeApiKey } from "../../api-keys/revoke.ts";
import { route } from "../route.ts";

export const apiKeyRoutes = ["/tenants/{tenantId}/api-keys", "/api-keys"].flatMap((keys) => [
  route("post", keys, createApiKey, { status: 201 }),
  route("get", keys, listApiKeys),
  route("delete", `${keys}/{keyId}`, revokeApiKey, { status: 204 }),
]);
