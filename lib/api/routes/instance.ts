import { listAuditEntries } from "../../audit/list.ts";
import { getSending, pauseSending, resumeSending } from "../../instance/sending.ts";
import { route } from "../route.ts";

export const instanceRoutes = [
  route("get", "/tenants/{tenantId}/audit", listAuditEntries),
  route("get", "/audit", listAuditEntries),
  route("get", "/sending", getSending),
  route("post", "/sending/pause", pauseSending),
  route("post", "/sending/resume", resumeSending),
];
