import { sql } from "drizzle-orm";
import { z } from "zod";
import { roles } from "../access/principal.ts";
import { consoleUser } from "../db/schema/users.ts";
import { hashPassword } from "./password.ts";

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254, "Must be at most 254 characters.")
  .regex(z.regexes.html5Email, "Must be an email address.");

export const userSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role: z.enum(roles),
    tenantId: z.string().nullable().describe("Null for a user of the whole instance."),
    hasPassword: z.boolean(),
    createdAt: z.iso.datetime(),
    lastSignedInAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "User" });

export type User = z.output<typeof userSchema>;

export function presentUser(row: typeof consoleUser.$inferSelect): User {
  return {
    id: row.id,
    email: row.email,
    role: row.role,
    tenantId: row.tenantId,
    hasPassword: row.passwordHash !== null,
    createdAt: row.createdAt.toISOString(),
    lastSignedInAt: row.lastSignedInAt?.toISOString() ?? null,
  };
}

/** The columns that give a user a new password, which also ends every session of theirs. */
export async function passwordChange(password: string) {
  return { passwordHash: await hashPassword(password), sessionVersion: sql`${consoleUser.sessionVersion} + 1` };
}
