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

/** Outlives the look-ups, so that a busy source's secrets are not decrypted twice a second. */
const verifiers = new LRUCache<string, Verifier>({ max: 10_000, ttl: 60_000 });

/** Finds an inbound source with its keys ready. All the busy sources share two look-ups a second. */
export function createSourceFinder(runtime: Runtime): (id: string) => Promise<OpenSource | undefined> {
  let lookups = new Map<string, Promise<Map<string, OpenSource>>>();
  let staleAt = 0;
  const asked = new Set<string>();

  return async (id) => {
    if (!sourceIdPattern.test(id)) return undefined;
    if (performance.now() >= staleAt) {
      const ids = [...asked.add(id)];
      const shared = readSources(runtime, ids);
      lookups = new Map(ids.map((each) => [each, shared]));
      staleAt = performance.now() + trustedForMs;
      asked.clear();
    }
    asked.add(id);
    const lookup = lookups.get(id) ?? readSources(runtime, [id]);
    lookups.set(id, lookup);
    return (await lookup).get(id);
  };
}

async function readSources({ db: { sql }, keyring }: Runtime, ids: string[]): Promise<Map<string, OpenSource>> {
  const rows = await sql<Row[]>`
    select webhooks.public_id('src', id) as id, name, tenant_id, active, config, encrypted_secrets,
      (config ->> 'previousSecretExpiresAt')::timestamptz > webhooks.now() as is_overlapping
    from webhooks.source
    where source.id = any (${ids}::uuid[]) and kind = 'inbound' and ${isLive(sql)}`.catch(rethrowSafely);

  return new Map(rows.map((row) => [row.id, open(keyring, row)]));
}

function open(keyring: Runtime["keyring"], row: Row): OpenSource {
  const { id, name, tenantId, active, config, isOverlapping } = row;
  const key = `${id} ${isOverlapping} ${row.encryptedSecrets}`;

  function createVerifier(): Verifier {
    const { current, previous } = readSecrets<InboundSecrets>(keyring, row);
    const verifier = providers[config.scheme].createVerifier(
      previous && isOverlapping ? [current, previous] : [current],
    );
    verifiers.set(key, verifier);
    return verifier;
  }

  // Made on first use, so that a source whose secret cannot be read fails alone.
  const verify: Verifier = (request) => (verifiers.get(key) ?? createVerifier())(request);
  return { id, name, tenantId, active, ...config, verify };
}
