import { LRUCache } from "lru-cache";
import { idPattern } from "../ids.ts";
import { rethrowSafely } from "../operation.ts";
import type { Runtime } from "../runtime.ts";
import { readSecrets } from "../sources/secrets.ts";
import type { Destination } from "./arrival.ts";
import type { InboundConfig } from "./kind.ts";
import { providers, type Verifier } from "./providers.ts";
import type { InboundSecrets } from "./secrets.ts";
import { isLive } from "./tenant.ts";

/** Well under the second within which an edit must hold. */
const trustedForMs = 500;
const maxCachedSources = 10_000;
const sourceIdPattern = idPattern("src");

export interface OpenSource extends Destination, InboundConfig {
  active: boolean;
  verify: Verifier;
}

interface Row extends Destination {
  active: boolean;
  config: InboundConfig;
  encryptedSecrets: string;
  isOverlapping: boolean | null;
}

/** Finds an inbound source with its keys ready. A busy one costs two look-ups a second. */
export function createSourceFinder({ db: { sql }, keyring }: Runtime): (id: string) => Promise<OpenSource | undefined> {
  async function read(id: string): Promise<{ source?: OpenSource }> {
    const [row] = await sql<Row[]>`
      select ${id}::text as id, name, tenant_id, active, config, encrypted_secrets,
        (config ->> 'previousSecretExpiresAt')::timestamptz > webhooks.now() as is_overlapping
      from webhooks.source where source.id = ${id}::uuid and kind = 'inbound' and ${isLive(sql)}`.catch(rethrowSafely);
    if (!row) return {};
    const { name, tenantId, active, config, isOverlapping } = row;
    const { current, previous } = readSecrets<InboundSecrets>(keyring, row);
    const verify = providers[config.scheme].createVerifier(previous && isOverlapping ? [current, previous] : [current]);
    return { source: { id, name, tenantId, active, ...config, verify } };
  }

  const cache = new LRUCache<string, { source?: OpenSource }>({
    max: maxCachedSources,
    ttl: trustedForMs,
    fetchMethod: read,
    // An eviction must not fail the request that is waiting for the entry.
    ignoreFetchAbort: true,
  });
  return async (id) => (sourceIdPattern.test(id) ? (await cache.fetch(id))?.source : undefined);
}
