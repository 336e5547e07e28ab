import { eq } from "drizzle-orm";
import { z } from "zod";
import { consoleUser } from "../db/schema/users.ts";
import { operation } from "../operation.ts";
import { invalidField, notFound } from "../problem.ts";
import { passwordSchema, verifyPassword } from "./password.ts";
import { forgetAttempts, spendAttempt } from "./throttle.ts";
import { passwordChange } from "./user.ts";

export const changeOwnPassword = operation({
  name: "user.change_password",
  summary: "Change the signed-in user's password, which ends their sessions",
  permission: "webhooks.view",
  // A wrong guess must stay counted, so the operation as a whole is no transaction.
  atomic: false,
  input: z.strictObject({ currentPassword: z.string(), newPassword: passwordSchema }),
  output: z.void(),
  async run(context, { currentPassword, newPassword }) {
    const isCaller = eq(consoleUser.email, context.principal.actor.replace(/^user:/, ""));
    const [user] = await context.db.select().from(consoleUser).where(isCaller);
    if (!user) throw notFound("user");
    await spendAttempt(context, user.email);
    if (!(await verifyPassword(currentPassword, user.passwordHash))) {
      throw invalidField("currentPassword", "This is not your current password.");
    }
    const change = await passwordChange(newPassword);
    await context.atomically(async (tx) => {
      await tx.db.update(consoleUser).set(change).where(isCaller);
      await forgetAttempts(tx, user.email);
      await tx.audit(user);
    });
  },
});
