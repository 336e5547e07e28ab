import { and, desc, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { isInstanceAdmin, roles } from "../access/principal.ts";
import { afterIdCursor } from "../db/conditions.ts";
import { type Database, onlyRow } from "../db/database.ts";
import { tenant } from "../db/schema/tenancy.ts";
import { consoleUser } from "../db/schema/users.ts";
import { idSchema } from "../ids.ts";
import { tenantIdSchema } from "../input.ts";
import { operation } from "../operation.ts";
import { pageFields, pageSchema, toPage } from "../paging.ts";
import { invalidField, notFound, Problem } from "../problem.ts";
import { hashPassword, passwordSchema } from "./password.ts";
import { forgetAttempts } from "./throttle.ts";
import { emailSchema, passwordChange, presentUser, userSchema } from "./user.ts";

const instanceAdminOnly = { permission: "webhooks.admin", instanceOnly: true } as const;

const userId = idSchema("usr");
const role = z.enum(roles, "Must be view, manage or admin.");
const tenantId = tenantIdSchema.nullable().optional().describe("Null for the whole instance.");

export const listUsers = operation({
  ...instanceAdminOnly,
  name: "user.list",
  summary: "List the console's users",
  atomic: false,
  input: z.strictObject(pageFields),
  output: pageSchema(userSchema),
  async run({ db }, { limit, cursor }) {
    const rows = await db
      .select()
      .from(consoleUser)
      .where(afterIdCursor(consoleUser.id, "usr", cursor))
      .orderBy(desc(consoleUser.id))
      .limit(limit + 1);
    return toPage(rows.map(presentUser), limit, ({ id }) => id);
  },
});

export const createUser = operation({
  ...instanceAdminOnly,
  name: "user.create",
  summary: "Add a user to the console",
  acceptsUnknownTenant: true,
  input: z.strictObject({
    email: emailSchema,
    role,
    tenantId,
    password: passwordSchema.optional().describe("Leave out for a user who signs in through OIDC alone."),
  }),
  output: userSchema,
  async run({ db, audit, settings }, { password, ...fields }) {
    await checkTenant(db, fields.tenantId);
    if (!password && !settings.oidc) throw invalidField("password", "Required, since single sign-on is not set up.");
    const passwordHash = password ? await hashPassword(password) : null;
    const [user] = await db
      .insert(consoleUser)
      .values({ ...fields, passwordHash })
      .onConflictDoNothing()
      .returning();
    if (!user) {
      const message = "A user with this address already exists.";
      throw new Problem("already_exists", message, [{ path: "email", message }]);
    }
    await audit(user, { email: user.email, role: user.role });
    return presentUser(user);
  },
});

export const updateUser = operation({
  ...instanceAdminOnly,
  name: "user.update",
  summary: "Change a user's role, tenant or password",
  acceptsUnknownTenant: true,
  input: z.strictObject({
    userId,
    role: role.optional(),
    tenantId,
    password: passwordSchema.optional().describe("Ends the user's sessions."),
  }),
  output: userSchema,
  async run(context, input) {
    const { db, audit } = context;
    await checkTenant(db, input.tenantId);
    const newPassword = input.password ? await passwordChange(input.password) : undefined;
    const { user, isLastAdmin } = await lockUser(db, input.userId);
    const { role = user.role, tenantId = user.tenantId } = input;
    if (isLastAdmin && !isInstanceAdmin({ role, tenantId })) throw lastAdminProblem();

    const updated = onlyRow(
      await db
        .update(consoleUser)
        .set({ role, tenantId, ...newPassword })
        .where(eq(consoleUser.id, user.id))
        .returning(),
    );
    if (newPassword) await forgetAttempts(context, user.email);
    await audit(updated, { email: user.email, role, passwordChanged: Boolean(newPassword) });
    return presentUser(updated);
  },
});

export const deleteUser = operation({
  ...instanceAdminOnly,
  name: "user.delete",
  summary: "Remove a user from the console",
  input: z.strictObject({ userId }),
  output: z.void(),
  async run({ db, audit }, input) {
    const { user, isLastAdmin } = await lockUser(db, input.userId);
    if (isLastAdmin) throw lastAdminProblem();
    await db.delete(consoleUser).where(eq(consoleUser.id, user.id));
    await audit(user, { email: user.email });
  },
});

/** The tenant is a field of the user here, not part of an address, so a wrong one is invalid input. */
async function checkTenant(db: Database, id: string | null | undefined): Promise<void> {
  if (id && !(await db.$count(tenant, and(eq(tenant.id, id), isNull(tenant.deletedAt))))) {
    throw invalidField("tenantId", "No such tenant.");
  }
}

/** One lock for all users, or two admins could each remove the other at the same moment. */
async function lockUser(db: Database, id: string) {
  await db.sql`select pg_advisory_xact_lock(hashtext('webhooks.users'))`;
  const [user] = await db.select().from(consoleUser).where(eq(consoleUser.id, id));
  if (!user) throw notFound("user");
  const admins = await db.$count(consoleUser, and(eq(consoleUser.role, "admin"), isNull(consoleUser.tenantId)));
  return { user, isLastAdmin: isInstanceAdmin(user) && admins === 1 };
}

function lastAdminProblem(): Problem {
  return new Problem("invalid_state", "This is the last admin of the instance. Make another user an admin first.");
}
