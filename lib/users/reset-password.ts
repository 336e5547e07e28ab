import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { transaction } from "../db/database.ts";
import { auditEntry } from "../db/schema/tenancy.ts";
import { consoleUser } from "../db/schema/users.ts";
import { SetupError } from "../problem.ts";
import type { Runtime } from "../runtime.ts";
import { forgetAttempts } from "./throttle.ts";
import { passwordChange } from "./user.ts";

/** For an operator who is locked out: answers a new password, ends the user's sessions and lifts any throttling. */
export async function resetPassword(runtime: Runtime, givenEmail: string): Promise<string> {
  const email = givenEmail.trim().toLowerCase();
  const password = randomBytes(15).toString("base64url");
  const change = await passwordChange(password);

  await transaction(runtime.db, async (db) => {
    const [user] = await db.update(consoleUser).set(change).where(eq(consoleUser.email, email)).returning();
    if (!user) throw new SetupError(`No user has the address ${email}.`);
    await forgetAttempts({ ...runtime, db }, email);
    await db
      .insert(auditEntry)
      .values({ actor: "command-line", action: "user.reset_password", targetId: user.id, details: { email } });
  });
  return password;
}
