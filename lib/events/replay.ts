import { z } from "zod";
import { findEndpointRow } from "../endpoints/lock.ts";
import { askWorkerToReplay } from "../hooks/reshape.ts";
import { idSchema } from "../ids.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { backfill } from "./backfill.ts";
import { findEvent, oneEventSchema } from "./read.ts";

export const onlyEndpointField = idSchema("ep").optional().describe("Adds deliveries for this endpoint alone.");

export const replayEvent = operation({
  name: "event.replay",
  summary: "Add deliveries for the endpoints that match an event today and have none",
  permission: "webhooks.manage",
  input: oneEventSchema.extend({ endpointId: onlyEndpointField }),
  output: z.object({ created: z.number().describe("How many deliveries were added.") }),
  async run(context, { endpointId, ...input }) {
    const { db, audit, principal, settings } = context;
    const event = await findEvent(db.sql, input, principal);
    const { tenantId } = event;
    if (event.erasedAt) throw new Problem("invalid_state", "This event's data was erased, so it cannot be replayed.");
    if (endpointId) await findEndpointRow(db, { tenantId, endpointId });
    const isStrict = settings.strictEventTypes;
    const { created, unshaped } = await backfill(db.sql, { tenantId, eventIds: [event.id], endpointId, isStrict });
    await askWorkerToReplay(context, tenantId, unshaped);
    await audit(event, { created, endpointId });
    return { created };
  },
});
