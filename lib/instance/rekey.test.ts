import { randomBytes } from "node:crypto";
import { expect, it, onTestFinished } from "vitest";
import { transaction } from "../db/database.ts";
import { findEndpointRow } from "../endpoints/lock.ts";
import { sealContext, unseal } from "../endpoints/sealed.ts";
import { createRuntime } from "../runtime.ts";
import { listSecrets, revealSecret } from "../secrets/read.ts";
import { createAuthority } from "../testing/certificates.ts";
import { createTestInstance, eventually, instanceAdmin } from "../testing/instance.ts";
import { addEndpoint } from "../testing/traffic.ts";
import { checkInstance } from "./check.ts";
import { rekey, sealedColumns } from "./rekey.ts";

async function start(fields) {
  const hookwell = await createTestInstance();
  const { settings } = hookwell.runtime;
  await checkInstance(hookwell.runtime);
  const endpoint = await addEndpoint(hookwell, { url: "http://127.0.0.1:9/", ...fields });
  const newKey = randomBytes(32);
  const [both, newOnly] = [[newKey, ...settings.secretKeys], [newKey]].map((secretKeys) => {
    const runtime = createRuntime({ ...settings, secretKeys });
    onTestFinished(runtime.close);
    return runtime;
  });
  const ref = { tenantId: "default", endpointId: endpoint.id };
  const stored = async () => unseal(newOnly.keyring, await findEndpointRow(newOnly.db, ref));
  return { ...hookwell, both, newOnly, endpoint, ref, stored };
}

it("moves everything to the newest key, in batches, so that the old one can go", async () => {
  const credentials = { headers: { "X-Token": "a" }, tls: { ca: createAuthority().ca } };
  const legacySignature = { scheme: "stripe", secret: "b" };
  const { both, newOnly, runtime, sql, call, ref, endpoint, stored } = await start({ ...credentials, legacySignature });
  await sql`
    insert into webhooks.endpoint_secret (tenant_id, endpoint_id, kind, encrypted_secret)
    select tenant_id, endpoint_id, kind, encrypted_secret from webhooks.endpoint_secret, generate_series(1, 450)`;
  await expect(rekey(newOnly)).rejects.toThrow("WEBHOOKS_SECRET_KEY is not the key");

  expect(await rekey(both)).toEqual({ reencrypted: 454 });
  expect(await rekey(both)).toEqual({ reencrypted: 0 });
  await checkInstance(newOnly);
  await expect(checkInstance(runtime)).rejects.toThrow("WEBHOOKS_SECRET_KEY is not the key");
  expect(await stored()).toEqual({ ...credentials, legacySecret: "b" });
  const secretId = (await call(listSecrets, ref)).data[0].id;
  expect(await revealSecret.call(newOnly, instanceAdmin, { ...ref, secretId })).toEqual({ secret: endpoint.secret });
});

it("does not undo an edit that commits while it runs", async () => {
  const { both, db, sql, endpoint, stored } = await start({ headers: { "X-Token": "before" } });
  const edited = both.keyring.encrypt('{"X-Token":"after"}', sealContext(endpoint.id, "headers"));
  let rekeying;
  await transaction(db, async (tx) => {
    await tx.sql`update webhooks.endpoint set encrypted_headers = ${edited}`;
    rekeying = rekey(both);
    await eventually(async () => {
      const waiting =
        await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      expect(waiting).toHaveLength(1);
    });
  });
  await rekeying;
  expect((await stored()).headers).toEqual({ "X-Token": "after" });
});

it("knows every encrypted column", async () => {
  const { sql } = await createTestInstance();
  const columns = await sql`
    select table_name as table, column_name as column from information_schema.columns
    where table_schema = 'webhooks' and column_name like 'encrypted%' order by 1, 2`;
  expect(sealedColumns).toMatchObject([...columns]);
});
