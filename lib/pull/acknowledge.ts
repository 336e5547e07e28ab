import { z } from "zod";
import { endpointRef, findEndpointRow } from "../endpoints/lock.ts";
import { idSchema } from "../ids.ts";
import { operation } from "../operation.ts";

const acknowledgement = z.strictObject({
  deliveryId: idSchema("dlv"),
  attempt: z.int().min(1).max(1e9),
  status: z.int().min(200).max(599).default(200).describe("Counts as an HTTP receiver's status would."),
});

export const acknowledgeDeliveries = operation({
  name: "endpoint.acknowledge",
  summary: "Answer deliveries that were pulled",
  permission: "webhooks.manage",
  input: endpointRef.extend({ messages: z.array(acknowledgement).min(1).max(100) }),
  output: z.object({
    acknowledged: z
      .int()
      .describe("The rest came too late, and return on the retry schedule, or were answered before."),
  }),
  async run({ db }, { messages, ...ref }) {
    const { id } = await findEndpointRow(db, ref);
    const { count } = await db.sql`
      update webhooks.pull_message as message set status = given.status
      from unnest(
        ${messages.map(({ deliveryId }) => deliveryId)}::uuid[], ${messages.map(({ attempt }) => attempt)}::int[],
        ${messages.map(({ status }) => status)}::int[]) as given (delivery_id, number, status)
      where (message.delivery_id, message.number) = (given.delivery_id, given.number)
        and endpoint_id = ${id} and taken_at is not null and message.status is null and expires_at > now()`;
    return { acknowledged: count };
  },
});
