import { and, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import type { Principal } from "../access/principal.ts";
import { hashKey } from "../api-keys/token.ts";
import { now } from "../db/schema/columns.ts";
import { portalSession } from "../db/schema/portal.ts";
import { tenant } from "../db/schema/tenancy.ts";
import { rethrowSafely } from "../operation.ts";
import type { Runtime } from "../runtime.ts";
import { generateToken } from "./token.ts";

// These come before there is a principal, so they are not operations.

/** What the customer's browser holds. */
export interface OpenedSession {
  token: string;
  tenantId: string;
  tenantName: string | null;
  role: "view" | "manage";
}

function isLiveWith(token: string) {
  return and(
    eq(portalSession.tokenHash, hashKey(token)),
    gt(portalSession.expiresAt, now),
    eq(tenant.id, portalSession.tenantId),
    isNull(tenant.deletedAt),
  );
}

/** Trades a link's token for a session's. Nothing for a link that is unknown, used, expired or revoked. */
export async function redeemLink({ db }: Runtime, linkToken: string): Promise<OpenedSession | undefined> {
  const { token, tokenHash } = generateToken();
  const [session] = await db
    .update(portalSession)
    .set({ tokenHash, openedAt: now, expiresAt: sql`${now} + make_interval(secs => ${portalSession.sessionSeconds})` })
    .from(tenant)
    .where(and(isLiveWith(linkToken), isNull(portalSession.openedAt)))
    .returning({ tenantId: portalSession.tenantId, tenantName: tenant.name, role: portalSession.role })
    .catch(rethrowSafely);
  return session && { ...session, token };
}

/** Read for every request, so a session that was ended makes no further one. */
export async function principalOfSession({ db }: Runtime, token: string): Promise<Principal | undefined> {
  const [session] = await db
    .select({ id: portalSession.id, tenantId: portalSession.tenantId, role: portalSession.role })
    .from(portalSession)
    .innerJoin(tenant, isLiveWith(token))
    .where(isNotNull(portalSession.openedAt))
    .catch(rethrowSafely);
  return session && { role: session.role, tenantId: session.tenantId, actor: `portal:${session.id}`, isPortal: true };
}
