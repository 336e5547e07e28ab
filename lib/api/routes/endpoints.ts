import { createEndpoint } from "../../endpoints/create.ts";
import { deleteEndpoint } from "../../endpoints/delete.ts";
import { pauseEndpoint, resumeEndpoint } from "../../endpoints/pause.ts";
import { getEndpoint, listEndpoints } from "../../endpoints/read.ts";
import { updateEndpoint } from "../../endpoints/update.ts";
import { acknowledgeDeliveries } from "../../pull/acknowledge.ts";
import { pullDeliveries } from "../../pull/pull.ts";
import { listSecrets, revealSecret } from "../../secrets/read.ts";
import { revokeSecret } from "../../secrets/revoke.ts";
import { rotateSecret } from "../../secrets/rotate.ts";
import { route } from "../route.ts";

const endpoints = "/tenants/{tenantId}/endpoints";
const endpoint = `${endpoints}/{endpointId}`;

export const endpointRoutes = [
  route("post", endpoints, createEndpoint, { status: 201 }),
  route("get", endpoints, listEndpoints),
  route("get", "/endpoints", listEndpoints),
  route("get", endpoint, getEndpoint),
  route("patch", endpoint, updateEndpoint),
  route("delete", endpoint, deleteEndpoint, { status: 204 }),
  route("post", `${endpoint}/pause`, pauseEndpoint),
  route("post", `${endpoint}/resume`, resumeEndpoint),
  route("post", `${endpoint}/pull`, pullDeliveries),
  route("post", `${endpoint}/acknowledge`, acknowledgeDeliveries),
  route("post", `${endpoint}/rotate-secret`, rotateSecret),
  route("get", `${endpoint}/secrets`, listSecrets),
  route("post", `${endpoint}/secrets/{secretId}/reveal`, revealSecret),
  route("post", `${endpoint}/secrets/{secretId}/revoke`, revokeSecret),
];
