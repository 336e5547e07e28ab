import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { askWorkerToReplay, findUnshaped } from "../hooks/reshape.ts";
import { type Context, operation } from "../operation.ts";
import { notFound, Problem } from "../problem.ts";
import { cancel, type DeliveryRef, remove, replay, sendNow } from "../queue/transitions.ts";
import { type Delivery, deliverySchema, findDelivery, oneDeliverySchema } from "./read.ts";

type Transition = (sql: Sql, deliveries: DeliveryRef[], context: Context) => Promise<number>;

/** The transition decides, under its locks, whether the state allows it. `refusal` only explains a no. */
function action(transition: Transition, refusal: (delivery: Delivery) => Problem) {
  return async (context: Context, input: z.output<typeof oneDeliverySchema>) => {
    const { db, audit, principal } = context;
    const { sql } = db;
    const changed = await transition(sql, [await findDelivery(sql, input, principal)], context);
    const delivery = await findDelivery(sql, input);
    if (!changed) throw refusal(delivery);
    await audit(delivery);
    return delivery;
  };
}

const replayOrReshape: Transition = async (sql, deliveries, context) => {
  const unshaped = await findUnshaped(sql, deliveries);
  for (const { tenantId, id } of unshaped) await askWorkerToReplay(context, tenantId, [id]);
  return unshaped.length + (await replay(sql, deliveries));
};

function alreadyFinished({ status }: Delivery): Problem {
  const state = status === "dead_letter" ? "a dead letter" : status;
  return new Problem("delivery_finished", `This delivery is already ${state}. Replay sends it again.`);
}

function notReplayable({ status, finishedAt }: Delivery): Problem {
  return finishedAt
    ? new Problem("invalid_state", "This delivery cannot be replayed: its endpoint was deleted or its event erased.")
    : new Problem("delivery_unfinished", `This delivery is still ${status}. Send Now sends it at once.`);
}

const onOneDelivery = { permission: "webhooks.manage", input: oneDeliverySchema, output: deliverySchema } as const;

export const sendDeliveryNow = operation({
  ...onOneDelivery,
  name: "delivery.send_now",
  summary: "Send an unfinished delivery at once, whatever its endpoint's state",
  run: action(sendNow, alreadyFinished),
});

export const replayDelivery = operation({
  ...onOneDelivery,
  name: "delivery.replay",
  summary: "Send a finished delivery again, with a fresh retry schedule",
  run: action(replayOrReshape, notReplayable),
});

export const cancelDelivery = operation({
  ...onOneDelivery,
  name: "delivery.cancel",
  summary: "Cancel an unfinished delivery",
  run: action(cancel, alreadyFinished),
});

export const deleteDelivery = operation({
  name: "delivery.delete",
  summary: "Delete a delivery and its attempts",
  permission: "webhooks.admin",
  input: oneDeliverySchema,
  output: z.object({ id: z.string() }),
  async run({ db: { sql }, audit, principal }, input) {
    const delivery = await findDelivery(sql, input, principal);
    if (!(await remove(sql, [delivery]))) throw notFound("delivery");
    await audit(delivery, { status: delivery.status, eventId: delivery.eventId, endpointId: delivery.endpointId });
    return { id: delivery.id };
  },
});
