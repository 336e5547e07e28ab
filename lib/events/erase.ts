import { z } from "zod";
import { findDeliveries } from "../deliveries/filter.ts";
import { operation } from "../operation.ts";
import { lockTenants } from "../queue/locks.ts";
import { cancel } from "../queue/transitions.ts";
import { findEvent, oneEventSchema } from "./read.ts";

export const eraseEvent = operation({
  name: "event.erase",
  summary: "Erase an event's data, with its shaped bodies and the replies to it",
  permission: "webhooks.admin",
  input: oneEventSchema,
  output: z.object({
    id: z.string(),
    cancelled: z.number().describe("How many unfinished deliveries were cancelled."),
  }),
  async run({ db: { sql }, audit, principal }, input) {
    const { id, tenantId } = await findEvent(sql, input, principal);
    await lockTenants(sql, [tenantId]);
    await sql`delete from webhooks.outbox where tenant_id = ${tenantId} and event_id = ${id}::uuid`;

    const deliveries = await findDeliveries(sql, { eventId: id });
    const cancelled = await cancel(sql, deliveries);
    const ids = deliveries.map((delivery) => delivery.id);
    await sql`update webhooks.delivery set body = null where id = any (${ids}::uuid[])`;
    await sql`
      update webhooks.pull_message set body = '', expires_at = case when taken_at is null then now() else expires_at end
      where delivery_id = any (${ids}::uuid[])`;
    // An attempt that is under way is closed, or its worker would store the reply afterwards.
    await sql`
      update webhooks.delivery_attempt
      set response_excerpt = null, response_headers = null, outcome = coalesce(outcome, 'interrupted')
      where delivery_id = any (${ids}::uuid[])`;
    await sql`
      update webhooks.event set data = 'null', set_aside_reason = null, erased_at = coalesce(erased_at, webhooks.now())
      where id = ${id}::uuid`;

    await audit({ id, tenantId }, { cancelled });
    return { id, cancelled };
  },
});
