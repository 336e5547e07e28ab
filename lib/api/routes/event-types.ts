import { getEventType, listEventTypes } from "../../event-types/read.ts";
import { deleteEventType, saveEventType } from "../../event-types/save.ts";
import { route } from "../route.ts";

const eventType = "/event-types/{name}";
const rawFields = ["schema", "example"];

export const eventTypeRoutes = [
  route("post", "/event-types", saveEventType, { status: 201, rawFields }),
  route("get", "/event-types", listEventTypes),
  route("get", eventType, getEventType),
  route("patch", eventType, saveEventType, { rawFields }),
  route("delete", eventType, deleteEventType, { status: 204 }),
];
