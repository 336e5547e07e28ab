import { operation } from "../operation.ts";
import { reorderBacklog } from "../queue/order.ts";
import { restartLane } from "../queue/restart.ts";
import { keptCredentials, sealCredentials } from "./credentials.ts";
import { endpointSettings, plainPartOf } from "./fields.ts";
import { endpointRef, findEndpointRow, lockEndpoint, saveEndpoint } from "./lock.ts";
import { endpointSchema, findEndpoint } from "./resource.ts";
import { auditedTarget, checkResolvedTarget, checkTargetChange, explainDuplicateUrl } from "./target.ts";

export const updateEndpoint = operation({
  name: "endpoint.update",
  summary: "Change the given fields of an endpoint",
  permission: "webhooks.manage",
  atomic: false,
  input: endpointRef.extend(endpointSettings.shape),
  output: endpointSchema,
  async run({ db: pool, principal, atomically }, { tenantId, endpointId, ...given }) {
    const ref = { tenantId, endpointId };
    await checkResolvedTarget(checkTargetChange(principal, await findEndpointRow(pool, ref), given));

    return atomically(async (context) => {
      const { db, audit } = context;
      const row = await lockEndpoint(db, ref);
      // Again under the lock: an admin may have added an allowlist during the look-up.
      const target = checkTargetChange(principal, row, given);
      const { url } = target ?? row;
      const credentials = sealCredentials(context, row.id, given, keptCredentials(context, row, url));
      await saveEndpoint(db, row.id, { ...plainPartOf(given), ...target, ...credentials }).catch(explainDuplicateUrl);

      if (given.ordering && given.ordering !== row.ordering) await reorderBacklog(db.sql, row.id);
      if (url !== row.url) await restartLane(db.sql, row.id);
      await audit(row, { fields: Object.keys(given), ...auditedTarget(target) });
      return findEndpoint(context, ref);
    });
  },
});
