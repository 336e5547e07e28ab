import { z } from "zod";
import type { Sql } from "../db/database.ts";
import { type Context, operation } from "../operation.ts";
import { notFound, Problem } from "../problem.ts";
import { cancel, type DeliveryRef, remove, replay, sendNow } from "../queue/transitions.ts";
import { type Delivery, deliverySchema, findDelivery, oneDeliverySchema } from "./read.ts";

type Transition = (sql: Sql, deliveries: DeliveryRef[]) => Promise<number>;

/** The transition decides, under its locks, whether the state allows it. `refusal` only explains a no. */
function action(transition: Transition, refusal: (delivery: Delivery) => Problem) {
  return async ({ db: { sql }, audit }: Context, input: z.output<typeof oneDeliverySchema>) => {
    const changed = await transition(sql, [await findDelivery(sql, input)]);
    const delivery = await findDelivery(sql, input);
    if (!changed) throw refusal(delivery);
    await audit(delivery);
    return delivery;
  };
}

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
  run: action(replay, notReplayable),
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
  async run({ db: { sql }, audit }, input) {
    const delivery = await findDelivery(sql, input);
    if (!(await remove(sql, [delivery]))) throw notFound("delivery");
    await audit(delivery, { status: delivery.status, eventId: delivery.eventId, endpointId: delivery.endpointId });
    return { id: delivery.id };
  },
});
