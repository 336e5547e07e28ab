import { onlyRow } from "../db/database.ts";
import { auditEntry } from "../db/schema/tenancy.ts";
import { sealContext } from "../endpoints/sealed.ts";
import type { IdPrefix } from "../ids.ts";
import type { Runtime } from "../runtime.ts";
import { secretsContext } from "../sources/secrets.ts";
import { checkInstance, keyCheckContext } from "./check.ts";

const batchSize = 200;

interface SealedColumn {
  table: string;
  column: string;
  /** The column with the id that the ciphertext is bound to. */
  owner: { column: string; prefix: IdPrefix };
  contextOf(ownerId: string): string;
}

function ofEndpoint(part: Parameters<typeof sealContext>[1], column = "id") {
  return { owner: { column, prefix: "ep" }, contextOf: (id: string) => sealContext(id, part) } as const;
}

/** A test holds this list to the schema: a column left out would be lost with the old key. */
export const sealedColumns: SealedColumn[] = [
  { table: "endpoint", column: "encrypted_headers", ...ofEndpoint("headers") },
  { table: "endpoint", column: "encrypted_legacy_secret", ...ofEndpoint("legacy_secret") },
  { table: "endpoint", column: "encrypted_tls", ...ofEndpoint("tls") },
  { table: "endpoint_secret", column: "encrypted_secret", ...ofEndpoint("secret", "endpoint_id") },
  { table: "source", column: "encrypted_secrets", owner: { column: "id", prefix: "src" }, contextOf: secretsContext },
];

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

async function rekeyColumn({ db: { sql }, keyring }: Runtime, sealed: SealedColumn): Promise<number> {
  const table = sql(`webhooks.${sealed.table}`);
  const column = sql(sealed.column);
  let reencrypted = 0;
  let after: string | undefined = "0".repeat(32);

  while (after) {
    const rows: { id: string; ownerId: string; ciphertext: string }[] = await sql`
      select id, ${column} as ciphertext, webhooks.public_id(${sealed.owner.prefix}, ${sql(sealed.owner.column)}) as owner_id
      from ${table}
      where id > ${after}::uuid and not starts_with(${column}, ${`${keyring.keyIds[0]}.`})
      order by id limit ${batchSize}`;
    for (const { id, ownerId, ciphertext } of rows) {
      const context = sealed.contextOf(ownerId);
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
