import { consoleUser } from "../db/schema/users.ts";
import { SetupError } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { hashPassword, passwordSchema } from "./password.ts";

/** Creates the admin that the settings name, if there is no user at all. Says whether it did. */
export async function ensureFirstUser({ db, settings }: Runtime): Promise<boolean> {
  const { adminEmail, adminPassword, oidc } = settings;
  if (!adminEmail || (await db.$count(consoleUser)) > 0) return false;

  const signsInByOidcAlone = oidc && !adminPassword;
  if (!signsInByOidcAlone && !passwordSchema.safeParse(adminPassword).success) {
    throw new SetupError("WEBHOOKS_ADMIN_PASSWORD must be from 8 to 256 characters");
  }
  const passwordHash = adminPassword ? await hashPassword(adminPassword) : null;
  const created = await db
    .insert(consoleUser)
    .values({ email: adminEmail.toLowerCase(), role: "admin", passwordHash })
    .onConflictDoNothing()
    .returning({ id: consoleUser.id });
  return created.length > 0;
}
