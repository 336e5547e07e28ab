import { z } from "zod";
import { onlyRow } from "../db/database.ts";
import { alongIndex } from "../db/scan.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";

const statusSchema = z.object({
  workerAlive: z.boolean(),
  sendingPaused: z.boolean().describe("Whether an admin has paused all sending."),
  hasEndpoint: z.boolean(),
  hasDelivery: z.boolean(),
});

export type Status = z.output<typeof statusSchema>;

export const getStatus = operation({
  name: "stats.get_status",
  summary: "Say whether deliveries can go out, and whether any have yet",
  permission: "webhooks.view",
  input: z.strictObject({ tenantId: tenantIdSchema.optional() }),
  output: statusSchema,
  async run({ db: { sql } }, { tenantId }) {
    const inScope = tenantId ? sql`tenant_id = ${tenantId}` : sql`true`;
    const { where, order } = alongIndex(sql, { tenant_id: tenantId });
    return onlyRow(
      await sql<Status[]>`
        select
          -- Leases keep to real time, so this is not webhooks.now().
          exists (select from webhooks.worker where expires_at > now()) as worker_alive,
          exists (select from webhooks.instance where sending_paused_at is not null) as sending_paused,
          exists (select from webhooks.endpoint where ${inScope} and deleted_at is null) as has_endpoint,
          (select id from webhooks.delivery where ${where} order by ${order} limit 1) is not null as has_delivery`,
    );
  },
});
