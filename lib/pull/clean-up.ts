import { deleteEndpoint } from "../endpoints/delete.ts";
import type { Runtime } from "../runtime.ts";

const principal = { role: "admin", tenantId: null, actor: "hookwell" } as const;

/** Removes what killed processes leave behind: a worker's offers, and a consumer's temporary endpoint. */
export async function cleanUpAfterPulling(runtime: Runtime): Promise<void> {
  const { sql } = runtime.db;
  await sql`delete from webhooks.pull_message where expires_at < now() - interval '10 minutes'`;
  const abandoned = await sql<{ tenantId: string; endpointId: string }[]>`
    select endpoint.tenant_id, webhooks.public_id('ep', id) as endpoint_id
    from webhooks.endpoint join webhooks.lane on lane.endpoint_id = endpoint.id
    where delete_after_idle_seconds is not null and deleted_at is null
      and coalesce(to_timestamp((pace #> '{credit,until}')::float8 / 1000), created_at)
        < webhooks.now() - make_interval(secs => delete_after_idle_seconds)`;
  for (const ref of abandoned) await deleteEndpoint.call(runtime, principal, ref);
}
