import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { onlyRow } from "../db/database.ts";
import { endpoint } from "../db/schema/endpoints.ts";
import { lane } from "../db/schema/work.ts";
import { tenantIdSchema } from "../input.ts";
import { type Context, operation } from "../operation.ts";
import { defaultRetrySchedule } from "../policy/retry.ts";
import { invalidField, Problem } from "../problem.ts";
import { addSecret, chooseSecret, returnedSecret, secretChoice } from "../secrets/add.ts";
import { addSubscription } from "../subscriptions/create.ts";
import { eventTypesSchema } from "../subscriptions/fields.ts";
import { lockTenant } from "../tenants/resource.ts";
import { sealCredentials } from "./credentials.ts";
import { endpointSettings, plainFields, plainPartOf } from "./fields.ts";
import { endpointSchema, findEndpoint } from "./resource.ts";
import { auditedTarget, checkNewTarget, checkResolvedTarget, explainDuplicateUrl } from "./target.ts";

export const createEndpoint = operation({
  name: "endpoint.create",
  summary: "Create an endpoint",
  permission: "webhooks.manage",
  atomic: false,
  input: z.strictObject({
    tenantId: tenantIdSchema,
    ...endpointSettings.shape,
    kind: endpointSchema.shape.kind.default("http"),
    deleteAfterIdleSeconds: z
      .int()
      .min(30)
      .max(86_400)
      .optional()
      .describe("Makes a pull endpoint temporary: it is deleted once nobody has pulled from it for this long."),
    retrySchedule: plainFields.shape.retrySchedule.default(defaultRetrySchedule),
    timeoutSeconds: plainFields.shape.timeoutSeconds.default(15),
    maxConcurrency: plainFields.shape.maxConcurrency.default(32),
    eventTypes: eventTypesSchema.optional().describe("Makes one subscription: exact names, `order.*` or `*`."),
    ...secretChoice.shape,
  }),
  output: endpointSchema.extend(returnedSecret),
  async run({ principal, atomically }, input) {
    const { tenantId, eventTypes, returnSecret, retrySchedule, timeoutSeconds, maxConcurrency } = input;
    const secret = chooseSecret(principal, input);
    const { kind, deleteAfterIdleSeconds } = input;
    if (deleteAfterIdleSeconds && kind !== "pull")
      throw invalidField("deleteAfterIdleSeconds", "Only for a pull endpoint.");
    const target = checkNewTarget(principal, kind, input);
    await checkResolvedTarget(target);

    return atomically(async (context) => {
      const { db, audit } = context;
      await lockTenant(db, tenantId);
      await checkRoom(context, tenantId);

      // Credentials are sealed to the id, so it is needed before the row exists.
      const { id } = onlyRow(
        await db.sql<{ id: string }[]>`select webhooks.public_id('ep', webhooks.new_id(webhooks.clock())) as id`,
      );
      const settings = { ...plainPartOf(input), retrySchedule, timeoutSeconds, maxConcurrency };
      await db
        .insert(endpoint)
        .values({
          id,
          tenantId,
          kind,
          deleteAfterIdleSeconds,
          ...target,
          ...settings,
          ...sealCredentials(context, id, input),
        })
        .catch(explainDuplicateUrl);
      const ref = { tenantId, endpointId: id };
      await db.insert(lane).values(ref);
      const { fingerprint } = await addSecret(context, { id, tenantId }, secret);
      if (eventTypes) await addSubscription(context, { ...ref, eventTypes });

      await audit({ id, tenantId }, { ...auditedTarget(target), eventTypes, fingerprint, returnSecret });
      return { ...(await findEndpoint(context, ref)), ...(returnSecret && { secret: secret.value }) };
    });
  },
});

async function checkRoom({ db, settings, principal }: Context, tenantId: string): Promise<void> {
  const count = await db.$count(endpoint, and(eq(endpoint.tenantId, tenantId), isNull(endpoint.deletedAt)));
  if (principal.isPortal && count >= settings.portal.maxEndpoints) {
    throw new Problem("limit_reached", `The portal allows at most ${settings.portal.maxEndpoints} endpoints.`);
  }
  if (count < settings.maxEndpointsPerTenant) return;
  throw new Problem("limit_reached", `A tenant can have at most ${settings.maxEndpointsPerTenant} endpoints.`);
}
