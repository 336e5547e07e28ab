import { createSubscription } from "../../subscriptions/create.ts";
import { deleteSubscription } from "../../subscriptions/delete.ts";
import { previewSubscription } from "../../subscriptions/preview.ts";
import { getSubscription, listSubscriptions } from "../../subscriptions/read.ts";
import { updateSubscription } from "../../subscriptions/update.ts";
import { route } from "../route.ts";

const subscriptions = "/tenants/{tenantId}/subscriptions";
const subscription = `${subscriptions}/{subscriptionId}`;
const rawFields = ["filter"];

export const subscriptionRoutes = [
  route("post", subscriptions, createSubscription, { status: 201, rawFields }),
  route("post", `${subscriptions}/preview`, previewSubscription, { rawFields }),
  route("get", subscriptions, listSubscriptions),
  route("get", "/subscriptions", listSubscriptions),
  route("get", subscription, getSubscription),
  route("patch", subscription, updateSubscription, { rawFields }),
  route("delete", subscription, deleteSubscription, { status: 204 }),
];
