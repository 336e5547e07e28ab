import { and, eq, isNull, type SQL } from "drizzle-orm";
import type { Principal } from "../access/principal.ts";
import type { Database } from "../db/database.ts";
import { now } from "../db/schema/columns.ts";
import { auditEntry, tenant } from "../db/schema/tenancy.ts";
import { consoleUser } from "../db/schema/users.ts";
import { Problem } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { ensureFirstUser } from "./bootstrap.ts";
import { verifyPassword } from "./password.ts";
import { forgetAttempts, spendAttempt } from "./throttle.ts";
import { emailSchema } from "./user.ts";

export const sessionSeconds = 7 * 86_400;

/** All that a session holds. The role is not here: it is read again on every request. */
export interface SessionClaims {
  userId: string;
  sessionVersion: number;
  /** Unix milliseconds. The cookie's own expiry is no limit, since next-auth renews it for whoever holds it. */
  endsAt: number;
}

export interface SignedInUser extends Principal {
  id: string;
  email: string;
  hasPassword: boolean;
}

type UserRow = typeof consoleUser.$inferSelect;

export async function signInWithPassword(runtime: Runtime, email: string, password: string): Promise<SessionClaims> {
  const address = email.trim().toLowerCase();
  await spendAttempt(runtime, address);
  const user = await findByEmail(runtime, address);
  const matches = await verifyPassword(password, user?.passwordHash);
  if (!user || !matches) throw new Problem("unauthenticated", "The email address or password is wrong.");
  await forgetAttempts(runtime, address);
  return beginSession(runtime.db, user, "password");
}

/** Null unless the provider vouches for the address and an admin has added it. */
export async function signInWithOidc(
  runtime: Runtime,
  profile: { email?: unknown; email_verified?: unknown },
): Promise<SessionClaims | null> {
  // Amazon Cognito sends the flag as a string.
  const isVerified = profile.email_verified === true || profile.email_verified === "true";
  const user = isVerified ? await findByEmail(runtime, profile.email) : undefined;
  return user ? beginSession(runtime.db, user, "oidc") : null;
}

/** Null once the session has ended, the user or their tenant is gone, or their password has changed. */
export async function userOfSession({ db }: Runtime, claims: SessionClaims): Promise<SignedInUser | null> {
  const user = await findUser(db, eq(consoleUser.id, claims.userId));
  const isCurrent = user?.sessionVersion === claims.sessionVersion && Date.now() < claims.endsAt;
  if (!isCurrent) return null;
  const { id, email, role, tenantId } = user;
  return { id, email, role, tenantId, actor: actorOf(user), hasPassword: user.passwordHash !== null };
}

async function findByEmail(runtime: Runtime, given: unknown): Promise<UserRow | undefined> {
  // A host that runs the console alone, such as Vercel, has no start-up step to do this in.
  await ensureFirstUser(runtime);
  const { data: email } = emailSchema.safeParse(given);
  return email ? findUser(runtime.db, eq(consoleUser.email, email)) : undefined;
}

async function findUser(db: Database, condition: SQL): Promise<UserRow | undefined> {
  const [row] = await db
    .select({ user: consoleUser })
    .from(consoleUser)
    .leftJoin(tenant, eq(tenant.id, consoleUser.tenantId))
    .where(and(condition, isNull(tenant.deletedAt)));
  return row?.user;
}

async function beginSession(db: Database, user: UserRow, method: "password" | "oidc"): Promise<SessionClaims> {
  await db.update(consoleUser).set({ lastSignedInAt: now }).where(eq(consoleUser.id, user.id));
  await db.insert(auditEntry).values({
    tenantId: user.tenantId,
    actor: actorOf(user),
    action: "user.sign_in",
    targetId: user.id,
    details: { method },
  });
  return { userId: user.id, sessionVersion: user.sessionVersion, endsAt: Date.now() + sessionSeconds * 1000 };
}

function actorOf({ email }: UserRow): string {
  return `user:${email}`;
}
