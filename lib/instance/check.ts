import { onlyRow } from "../db/database.ts";
import { errorCode, isUnavailable } from "../db/errors.ts";
import { appliedMigrations, requiredMigrations } from "../db/schema-version.ts";
import { SetupError } from "../problem.ts";
import type { Runtime } from "../runtime.ts";

export const keyCheckContext = "instance.key_check";

/** Refuses to start on a database that is out of reach, not migrated, or written under another master key. */
export async function checkInstance({ db, keyring }: Runtime): Promise<void> {
  const applied = await appliedMigrations(db.sql).catch(explainConnectionFailure);
  if (applied < requiredMigrations) {
    const state = applied === 0 ? "is not migrated" : "has an older schema than this version needs";
    throw new SetupError(`The database ${state}. Run: hookwell migrate`);
  }

  const { keyCheck } = onlyRow(
    await db.sql<{ keyCheck: string }[]>`
      update webhooks.instance set key_check = coalesce(key_check, ${keyring.encrypt("hookwell", keyCheckContext)})
      returning key_check`,
  );
  try {
    keyring.decrypt(keyCheck, keyCheckContext);
  } catch {
    throw new SetupError(
      "WEBHOOKS_SECRET_KEY is not the key that this database's secrets are encrypted with. Set the original key. " +
        "To change keys, list the new one and then the old one, and run: hookwell rekey",
    );
  }
}

// Class 28 is a refused login, and 3D000 a database that does not exist.
export function explainConnectionFailure(error: unknown): never {
  if (!isUnavailable(error) && !/^(28...|3D000)$/.test(errorCode(error) ?? "")) throw error;
  const reason = (error instanceof Error && error.message) || errorCode(error);
  throw new SetupError(`Cannot use the database at DATABASE_URL: ${reason}`);
}
