import type { Sql } from "../db/database.ts";
import type { Destination } from "../inbound/arrival.ts";
import { isLive } from "../inbound/tenant.ts";
import type { SourceState } from "../sources/kind.ts";
import type { BrokerConfig } from "./kind.ts";

export interface BrokerSource extends Destination {
  config: BrokerConfig;
  encryptedSecrets: string;
  /** Changes with every edit. */
  version: string;
}

/** Renews the holder's leases, takes every source that nobody holds, and answers all that it holds now. */
export async function holdLinks(sql: Sql, holder: string, leaseSeconds: number): Promise<BrokerSource[]> {
  return await sql<BrokerSource[]>`
    with held as (
      insert into webhooks.broker_link as link (source_id, holder, expires_at)
      select id, ${holder}, now() + make_interval(secs => ${leaseSeconds}::int)
      from webhooks.source where kind = 'rabbitmq' and active and ${isLive(sql)}
      order by id
      on conflict (source_id) do update set holder = excluded.holder, expires_at = excluded.expires_at
        where link.holder = excluded.holder or link.expires_at <= now()
      returning source_id
    )
    select webhooks.public_id('src', id) as id, name, tenant_id, config, encrypted_secrets, updated_at::text as version
    from webhooks.source where id in (table held)`;
}

export async function reportLink(sql: Sql, holder: string, sourceId: string, state: SourceState): Promise<void> {
  await sql`
    update webhooks.broker_link set status = ${state.status}, message = ${state.message}
    where source_id = ${sourceId} and holder = ${holder}`;
}

export async function releaseLinks(sql: Sql, holder: string): Promise<void> {
  await sql`delete from webhooks.broker_link where holder = ${holder}`;
}
