import { z } from "zod";
import { now } from "../db/schema/columns.ts";
import type { EndpointRow } from "../db/schema/endpoints.ts";
import { type Context, operation } from "../operation.ts";
import { discountHeldTime, restartLane } from "../queue/restart.ts";
import { cancelBacklogThen } from "./backlog.ts";
import { endpointRef, lockEndpoint, saveEndpoint } from "./lock.ts";
import { endpointSchema, findEndpoint } from "./resource.ts";

export const pauseEndpoint = operation({
  name: "endpoint.pause",
  summary: "Hold an endpoint's deliveries",
  permission: "webhooks.manage",
  input: endpointRef,
  output: endpointSchema,
  async run(context, ref) {
    const row = await lockEndpoint(context.db, ref);
    await saveEndpoint(context.db, row.id, {
      status: "paused",
      // `resume` reads this as the time since when deliveries have been held.
      statusChangedAt: row.status === "active" ? now : undefined,
      disabledReason: null,
      collecting: true,
    });
    await context.audit(row, { previousStatus: row.status });
    return findEndpoint(context, ref);
  },
});

export const resumeEndpoint = operation({
  name: "endpoint.resume",
  summary: "Resume a paused or disabled endpoint, and reset its health",
  permission: "webhooks.manage",
  atomic: false,
  input: endpointRef.extend({
    backlog: z.enum(["send", "cancel"]).default("send").describe("What becomes of the deliveries that are waiting."),
  }),
  output: endpointSchema,
  run(outer, { backlog, ...ref }) {
    async function resume(context: Context, row: EndpointRow, cancelled = 0) {
      const { db, audit } = context;
      const wasHeld = row.status !== "active";
      await restartLane(db.sql, row.id);
      if (wasHeld) await discountHeldTime(db.sql, [row.id], row.statusChangedAt);
      await saveEndpoint(db, row.id, {
        status: "active",
        statusChangedAt: wasHeld ? now : undefined,
        disabledReason: null,
        collecting: true,
      });
      await audit(row, { previousStatus: row.status, backlog, cancelled });
      return findEndpoint(context, ref);
    }

    return backlog === "cancel"
      ? cancelBacklogThen(outer, ref, resume)
      : outer.atomically(async (context) => resume(context, await lockEndpoint(context.db, ref)));
  },
});
