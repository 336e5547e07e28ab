import { createHmac } from "node:crypto";
import { onlyRow } from "../db/database.ts";
import { Problem } from "../problem.ts";
import type { Runtime } from "../runtime.ts";

type Store = Pick<Runtime, "db" | "keyring">;

const attemptsPerWindow = 10;
const windowMinutes = 5;

function digest({ keyring }: Store, email: string): string {
  return createHmac("sha256", keyring.derive("sign-in-throttle")).update(email).digest("base64url");
}

/** Counted before the password is checked, so that guesses made at once cannot all slip under the limit. */
export async function spendAttempt(store: Store, email: string): Promise<void> {
  const { sql } = store.db;
  await sql`delete from webhooks.sign_in_throttle where resets_at <= webhooks.now()`;
  const { attempts } = onlyRow(
    await sql<{ attempts: number }[]>`
      insert into webhooks.sign_in_throttle as stored (email_digest, attempts, resets_at)
      values (${digest(store, email)}, 1, webhooks.now() + make_interval(mins => ${windowMinutes}::int))
      on conflict (email_digest) do update set attempts = stored.attempts + 1
      returning attempts`,
  );
  if (attempts > attemptsPerWindow) {
    throw new Problem("rate_limited", `Too many attempts. Wait ${windowMinutes} minutes and try again.`);
  }
}

export async function forgetAttempts(store: Store, email: string): Promise<void> {
  await store.db.sql`delete from webhooks.sign_in_throttle where email_digest = ${digest(store, email)}`;
}
