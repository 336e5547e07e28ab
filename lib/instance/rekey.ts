import { onlyRow } from "../db/database.ts";
import { auditEntry } from "../db/schema/tenancy.ts";
import { sealContext } from "../endpoints/sealed.ts";
import type { Runtime } from "../runtime.ts";
import { checkInstance, keyCheckContext } from "./check.ts";

const batchSize = 200;

/** Every column that holds a ciphertext. `owner` is the column with the id of the endpoint that it is bound to. */
const sealedColumns = [
  { table: "endpoint_secret", column: "encrypted_secret", owner: "endpoint_id", part: "secret" },
  { table: "endpoint", column: "encrypted_headers", owner: "id", part: "headers" },
  { table: "endpoint", column: "encrypted_tls", owner: "id", part: "tls" },
  { table: "endpoint", column: "encrypted_legacy_secret", owner: "id", part: "legacy_secret" },
] as const;

/** Moves everything that is encrypted to the newest master key. It can run beside live edits, and can be repeated. */
export async function rekey(runtime: Runtime): Promise<{ reencrypted: number }> {
  await checkInstance(runtime);
  let reencrypted = 0;
  for (const sealed of sealedColumns) reencrypted += await rekeyColumn(runtime, sealed);
  // Last, so that until everything has moved, a process without the old key refuses to start.
  await rekeyKeyCheck(runtime);
  await runtime.db
    .insert(auditEntry)
    .values({ actor: "command:rekey", action: "instance.rekey", details: { reencrypted } });
  return { reencrypted };
}

async function rekeyColumn({ db: { sql }, keyring }: Runtime, sealed: (typeof sealedColumns)[number]): Promise<number> {
  const table = sql(`webhooks.${sealed.table}`);
  const column = sql(sealed.column);
  let reencrypted = 0;
  let after: string | undefined = "0".repeat(32);

  while (after) {
    const rows: { id: string; endpointId: string; ciphertext: string }[] = await sql`
      select id, webhooks.public_id('ep', ${sql(sealed.owner)}) as endpoint_id, ${column} as ciphertext from ${table}
      where id > ${after}::uuid and not starts_with(${column}, ${`${keyring.keyIds[0]}.`})
      order by id limit ${batchSize}`;
    for (const { id, endpointId, ciphertext } of rows) {
      const context = sealContext(endpointId, sealed.part);
      // A row at a time, which can join no deadlock, and only if no edit has replaced the value since it was read.
      const { count } = await sql`
        update ${table} set ${column} = ${keyring.encrypt(keyring.decrypt(ciphertext, context), context)}
        where id = ${id} and ${column} = ${ciphertext}`;
      reencrypted += count;
    }
    after = rows.at(-1)?.id;
  }
  return reencrypted;
}

async function rekeyKeyCheck({ db: { sql }, keyring }: Runtime): Promise<void> {
  const { keyCheck } = onlyRow(await sql<{ keyCheck: string }[]>`select key_check from webhooks.instance`);
  const knownText = keyring.decrypt(keyCheck, keyCheckContext);
  await sql`update webhooks.instance set key_check = ${keyring.encrypt(knownText, keyCheckContext)}`;
}
