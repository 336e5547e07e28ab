import { timingSafeEqual } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Principal } from "../access/principal.ts";
import { apiKey } from "../db/schema/tenancy.ts";
import { rethrowSafely } from "../operation.ts";
import type { Runtime } from "../runtime.ts";
import { apiKeyState } from "./resource.ts";
import { actorOfKey, hashKey, keyPattern } from "./token.ts";

/** Under the second within which a revocation must hold. */
const trustedForMs = 900;

/** A key in steady use is looked up again in the background from this age, so that no request waits for it. */
const refreshAfterMs = 400;

const maxCachedKeys = 10_000;

const configuredAdmin: Principal = { role: "admin", tenantId: null, actor: actorOfKey("WEBHOOKS_ADMIN_API_KEY") };

/** Answers the principal of a key, or nothing for a key that is unknown, expired or revoked. */
export function createAuthenticator({ db, settings }: Runtime): (key: string) => Promise<Principal | undefined> {
  const adminHash = settings.adminApiKey && Buffer.from(hashKey(settings.adminApiKey));
  const known = new LRUCache<string, { principal: Principal; askedAt: number }>({ max: maxCachedKeys });
  const lookups = new Map<string, Promise<Principal | undefined>>();

  async function read(keyHash: string): Promise<Principal | undefined> {
    const askedAt = performance.now();
    const [row] = await db
      .select({ id: apiKey.id, role: apiKey.role, tenantId: apiKey.tenantId })
      .from(apiKey)
      .where(and(eq(apiKey.keyHash, keyHash), eq(apiKeyState, "active")))
      .catch(rethrowSafely);
    if (!row) {
      known.delete(keyHash);
      return undefined;
    }
    const principal = { role: row.role, tenantId: row.tenantId, actor: actorOfKey(row.id) };
    known.set(keyHash, { principal, askedAt });
    return principal;
  }

  function lookUp(keyHash: string): Promise<Principal | undefined> {
    const lookup = lookups.get(keyHash) ?? read(keyHash).finally(() => lookups.delete(keyHash));
    lookups.set(keyHash, lookup);
    return lookup;
  }

  return async (key) => {
    const keyHash = hashKey(key);
    if (adminHash && timingSafeEqual(Buffer.from(keyHash), adminHash)) return configuredAdmin;

    const cached = known.get(keyHash);
    if (!cached) return keyPattern.test(key) ? lookUp(keyHash) : undefined;
    const age = performance.now() - cached.askedAt;
    if (age >= trustedForMs) return lookUp(keyHash);
    // If this fails, the entry grows too old, and the request that then waits for a look-up reports the failure.
    if (age >= refreshAfterMs && !lookups.has(keyHash)) lookUp(keyHash).catch(() => {});
    return cached.principal;
  };
}
