import { z } from "zod";
import { admit } from "../event-types/admit.ts";
import type { CatalogueCache } from "../event-types/cache.ts";
import { checkDataLimits, newEventFields, type Outcome, type Receipt, toReceipt } from "../events/new-event.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { activeTraceparent } from "./trace.ts";
import { selectValues, statement, type Transaction } from "./transaction.ts";

export const tenantOption = z
  .string("Must be a tenant's id. Leave the option out to mean the default tenant.")
  .pipe(tenantIdSchema);

export const fireSchema = z.strictObject({
  type: newEventFields.type,
  data: newEventFields.data,
  tenant: tenantOption,
  idempotencyKey: newEventFields.idempotencyKey,
  orderingKey: newEventFields.orderingKey,
});

export const deliverSchema = fireSchema.extend({ endpointId: idSchema("ep") });

export type EventFields = z.output<typeof fireSchema> & { endpointId?: string };

export async function publish(tx: Transaction, catalogue: CatalogueCache, fields: EventFields): Promise<Receipt> {
  const { tenant, type, data, idempotencyKey = null, orderingKey = null, endpointId } = fields;
  checkDataLimits(data.text);
  const readCatalogue = async (stamp: string | null) =>
    (await selectValues(tx, statement`select webhooks.read_catalogue(${stamp}::text)`))[0];
  admit(await catalogue.recent(readCatalogue), fields);
  const [id, outcome] = await selectValues(
    tx,
    statement`select id, outcome from webhooks.publish(
      ${tenant}::text, ${type}::text, ${data.text}::text, ${idempotencyKey}::text, ${orderingKey}::text,
      ${endpointId?.slice("ep_".length) ?? null}::uuid, traceparent => ${activeTraceparent() ?? null}::text)`,
  );
  return toReceipt({ id, outcome } as Outcome);
}
