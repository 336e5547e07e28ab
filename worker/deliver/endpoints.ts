import { LRUCache } from "lru-cache";
import type { Sql } from "../../lib/db/database.ts";
import type { EndpointRow } from "../../lib/db/schema/endpoints.ts";
import { unseal } from "../../lib/endpoints/sealed.ts";
import type { Runtime } from "../../lib/runtime.ts";
import type { Telemetry } from "../telemetry.ts";
import { createRequester, type Requester, type Transports } from "./request.ts";
import { openSecrets, type StoredSecret } from "./secrets.ts";

const cachedEndpoints = 20_000;

/** Another worker may have the variable or the key that this one lacks, or someone may mend the row by hand. */
export const retrySecretsAfterMs = 30_000;

type Policy = Pick<
  EndpointRow,
  "id" | "tenantId" | "version" | "kind" | "status" | "retrySchedule" | "maxConcurrency" | "rateLimit" | "ordering"
>;

export interface SendingEndpoint extends Policy {
  isDeleted: boolean;
  /** Null when there is no usable secret. Nothing goes out unsigned. */
  requester: Requester | null;
  /** When one of its secrets retires. */
  validUntil: number;
}

type StoredEndpoint = EndpointRow & { secrets: StoredSecret[] };

/** Endpoints with their secrets decrypted and their keys prepared, by version. */
export class EndpointCache {
  readonly #entries = new LRUCache<string, SendingEndpoint>({ max: cachedEndpoints });

  constructor(
    private readonly runtime: Pick<Runtime, "keyring" | "log">,
    private readonly transports: Transports,
    private readonly telemetry: Telemetry,
  ) {}

  async current(sql: Sql, lanes: readonly { endpointId: string; version: number }[], now: number) {
    const found = new Map<string, SendingEndpoint>();
    const stale: string[] = [];
    for (const { endpointId, version } of lanes) {
      const cached = this.#entries.get(endpointId);
      if (cached?.version === version && cached.validUntil > now) found.set(endpointId, cached);
      else stale.push(endpointId);
    }
    for (const stored of stale.length > 0 ? await loadEndpoints(sql, stale) : []) {
      const endpoint = this.#prepare(stored, now);
      this.#entries.set(endpoint.id, endpoint);
      found.set(endpoint.id, endpoint);
    }
    return found;
  }

  #prepare(stored: StoredEndpoint, now: number): SendingEndpoint {
    const { id, tenantId, version, kind, status, retrySchedule, maxConcurrency, rateLimit, ordering } = stored;
    const isDeleted = stored.deletedAt !== null;
    const untraced = isDeleted ? null : this.#createRequester(stored);
    const requester = untraced && this.telemetry.trace(untraced, stored);
    const expiries = stored.secrets.flatMap(({ expiresAt }) => expiresAt ?? []);
    const validUntil = requester ? Math.min(...expiries) : now + retrySecretsAfterMs;
    const policy = { id, tenantId, version, kind, status, retrySchedule, maxConcurrency, rateLimit, ordering };
    return { ...policy, isDeleted, requester, validUntil };
  }

  #createRequester(stored: StoredEndpoint): Requester | null {
    const { keyring, log } = this.runtime;
    try {
      const secrets = openSecrets(keyring, stored.id, stored.secrets);
      if (secrets.length > 0)
        return createRequester(this.transports, { ...stored, ...unseal(keyring, stored), secrets });
      log.error({ endpointId: stored.id }, "The endpoint has no usable secret, so its deliveries wait");
    } catch (error) {
      log.error({ error, endpointId: stored.id }, "The endpoint's secrets cannot be read, so its deliveries wait");
    }
    return null;
  }
}

function loadEndpoints(sql: Sql, ids: string[]) {
  // The second `id` replaces the first.
  return sql<StoredEndpoint[]>`
    select endpoint.*, webhooks.public_id('ep', id) as id, (
      select coalesce(json_agg(json_build_object(
        'encryptedSecret', encrypted_secret,
        'environmentVariable', environment_variable,
        'expiresAt', extract(epoch from expires_at) * 1000) order by id desc), '[]')
      from webhooks.endpoint_secret
      where endpoint_id = endpoint.id and revoked_at is null and (expires_at is null or expires_at > webhooks.now())
    ) as secrets
    from webhooks.endpoint where id = any (${ids}::uuid[])`;
}
