import { getSourceActivity } from "../../inbound/activity.ts";
import { rotateSourceSecret } from "../../inbound/rotate.ts";
import { deleteSource } from "../../sources/delete.ts";
import { getSource, listSources } from "../../sources/read.ts";
import { createSource, updateSource } from "../../sources/save.ts";
import { repairSource } from "../../tables/repair.ts";
import { listWatchableTables } from "../../tables/watchable.ts";
import { route } from "../route.ts";

const source = "/sources/{sourceId}";

export const sourceRoutes = [
  route("post", "/sources", createSource, { status: 201 }),
  route("get", "/sources", listSources),
  route("get", source, getSource),
  route("patch", source, updateSource),
  route("delete", source, deleteSource, { status: 204 }),
  route("post", `${source}/repair`, repairSource),
  route("get", "/watchable-tables", listWatchableTables),
  route("get", `${source}/activity`, getSourceActivity),
  route("post", `${source}/rotate-secret`, rotateSourceSecret),
];
