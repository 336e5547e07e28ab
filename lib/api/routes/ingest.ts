import { getSourceActivity } from "../../inbound/activity.ts";
import { rotateSourceSecret } from "../../inbound/rotate.ts";
import { route } from "../route.ts";

export const ingestRoutes = [
  route("get", "/sources/{sourceId}/activity", getSourceActivity),
  route("post", "/sources/{sourceId}/rotate-secret", rotateSourceSecret),
];
