import { z } from "zod";
import type { Sql } from "../db/database.ts";
import type { deliveryActions } from "../db/schema/bulk.ts";
import { deliveryStatuses } from "../db/schema/history.ts";
import { cancelDelivery, deleteDelivery, replayDelivery, sendDeliveryNow } from "../deliveries/actions.ts";
import {
  type DeliveryStatus,
  deliveryFilterSchema,
  finishedStatuses,
  unfinishedStatuses,
} from "../deliveries/filter.ts";
import { eventFilterSchema } from "../events/filter.ts";
import { onlyEndpointField } from "../events/replay.ts";
import { idSchema } from "../ids.ts";
import type { Operation } from "../operation.ts";
import { cancel, type DeliveryRef, remove, replay, sendNow } from "../queue/transitions.ts";

interface Rule {
  /** The same action on one delivery, which decides who may take it. */
  single: Operation;
  /** The deliveries that it can change. Others are neither counted nor visited. */
  statuses: readonly DeliveryStatus[];
  /**
   * Sending keeps the events' order. Removing goes the other way, or each batch would let the head of the next one
   * through to an ordered endpoint.
   */
  oldestFirst: boolean;
  apply(sql: Sql, deliveries: DeliveryRef[]): Promise<number>;
}

export const rules: Record<(typeof deliveryActions)[number], Rule> = {
  "send-now": { single: sendDeliveryNow, statuses: unfinishedStatuses, oldestFirst: true, apply: sendNow },
  replay: { single: replayDelivery, statuses: finishedStatuses, oldestFirst: true, apply: replay },
  cancel: { single: cancelDelivery, statuses: unfinishedStatuses, oldestFirst: false, apply: cancel },
  delete: { single: deleteDelivery, statuses: deliveryStatuses, oldestFirst: false, apply: remove },
};

export const deliverySelectionSchema = deliveryFilterSchema.extend({
  ids: z.array(idSchema("dlv")).min(1).max(1000, "More than the limit of 1,000 ids.").optional(),
});

/** Stored beside the filter of an operation that a tenant's principal began. */
export const scopeFields = { onlyPublic: z.boolean().optional() };

export const eventSelectionSchema = eventFilterSchema.extend({ endpointId: onlyEndpointField });
