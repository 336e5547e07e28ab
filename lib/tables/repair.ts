import type { Sql } from "../db/database.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problem.ts";
import { sourceRef } from "../sources/fields.ts";
import { findSourceRow } from "../sources/find.ts";
import { sourceSchema, toSource } from "../sources/resource.ts";
import { installCapture } from "./capture.ts";

export const repairSource = operation({
  name: "source.repair",
  summary: "Put a watched table's trigger back, and bind it to the table as it is now",
  permission: "webhooks.admin",
  instanceOnly: true,
  input: sourceRef,
  output: sourceSchema,
  async run(context, { sourceId }) {
    const { db, audit } = context;
    const { kind, name } = await findSourceRow(db, sourceId, { lock: true });
    if (kind !== "table") throw new Problem("invalid_state", "Only a watched table can be repaired.");
    await installCapture(db.sql, sourceId);
    const repaired = await toSource(context, await findSourceRow(db, sourceId));
    if (repaired.state.status === "broken") throw new Problem("invalid_state", `${repaired.state.message}`);
    await audit({ id: sourceId, tenantId: null }, { kind, name });
    return repaired;
  },
});

/** The active watched tables whose changes reach nobody, each with its remedy. */
export async function listBrokenSources(sql: Sql): Promise<{ id: string; name: string; message: string }[]> {
  return sql`
    select webhooks.public_id('src', id) as id, name, state.message
    from (select * from webhooks.source where kind = 'table' and active and deleted_at is null offset 0) as source,
      webhooks.capture_state(id) as state
    where state.status = 'broken' order by name`;
}
