import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { checkInstance } from "../instance/check.ts";
import * as operations from "../library/operations.ts";
import { serveApi } from "../testing/api.ts";
import {
  dumped,
  emptyTables,
  pgDump,
  readDump,
  readTables,
  restore,
  restoreAndMigrate,
  versions,
} from "../testing/dump.ts";
import { createTestInstance, eventually } from "../testing/instance.ts";
import { startReceiver } from "../testing/receiver.ts";
import { signInWithPassword } from "../users/sign-in.ts";
import { migrate } from "./migrate.ts";

const tenantId = "acme";

const columnsOf = ({ sql }) => sql`
  select table_name, column_name, data_type, is_nullable from information_schema.columns
  where table_schema = 'webhooks' order by 1, 2`;

describe.each(versions)("the dump of version %s", (version) => {
  test("has a row in every table, and migrates to the tables of a new install", async () => {
    const hookwell = await restore(readDump(version));
    expect(await emptyTables(hookwell)).toEqual([]);
    await migrate(hookwell.env.DATABASE_URL);
    expect(await columnsOf(hookwell)).toEqual(await columnsOf(await createTestInstance()));
  });

  test("loses nothing to pg_dump and a restore", async () => {
    const original = await restoreAndMigrate(version);
    const copy = await restore(await pgDump(original.env.DATABASE_URL));
    expect(await readTables(copy)).toEqual(await readTables(original));
    const sequencesOf = ({ sql }) => sql`select * from pg_sequences order by schemaname, sequencename`;
    expect(await sequencesOf(copy)).toEqual(await sequencesOf(original));
  });

  test("can be read whole, secrets included", async () => {
    const { runtime, call } = await restoreAndMigrate(version);
    await checkInstance(runtime);
    async function read(name, input = {}) {
      const { [name]: operation } = operations;
      const output = await call(operation, input);
      expect(operation.output.safeParse(output).error, name).toBeUndefined();
      if (name.startsWith("list")) expect(output.data, name).not.toEqual([]);
      return name.startsWith("list") ? output.data : output;
    }

    for (const name of ["listTenants", "listUsers", "listApiKeys", "listAuditEntries", "listSubscriptions"])
      await read(name);
    for (const name of ["listAttempts", "listBulkOperations", "getStats"]) await read(name, { tenantId });
    for (const { name } of await read("listEventTypes")) await read("getEventType", { name });
    for (const { id } of await read("listSources")) await read("getSource", { sourceId: id });
    for (const { id } of await read("listDeliveries", { tenantId }))
      await read("getDelivery", { tenantId, deliveryId: id });
    for (const { id, type } of await read("listEvents", { tenantId })) {
      const { data } = await read("getEvent", { tenantId, eventId: id });
      if (type === "order.created") expect(data.text).toBe(dumped.data);
    }
    for (const { id: endpointId, kind } of await read("listEndpoints")) {
      const [newest] = await read("listSecrets", { tenantId, endpointId });
      const { secret } = await read("revealSecret", { tenantId, endpointId, secretId: newest.id });
      expect(secret).toEqual(kind === "pull" ? expect.stringMatching(/^whsk_/) : dumped.secret);
    }
    await signInWithPassword(runtime, dumped.email, dumped.password);
  });

  test("delivers its backlog, and its sources go on working", async () => {
    const hookwell = await restoreAndMigrate(version);
    const { sql, call, runtime } = hookwell;
    const receiver = await startReceiver();
    // Before any worker runs: the dump's own receiver is long gone, and its port may be another's.
    await sql`update webhooks.endpoint set url = ${receiver.url} || '/' || number, version = version + 1 where kind = 'http'`;
    await sql`update webhooks.worker set expires_at = now()`;
    await hookwell.advanceClock(2 * 3600);
    const waiting = await sql`
      select '/' || number as path, webhooks.public_id('evt', event_id) as id
      from webhooks.delivery join webhooks.endpoint on endpoint.id = endpoint_id
      where kind = 'http' and delivery.status in ('pending', 'retrying')`;
    for (const { id, status } of (await call(operations.listEndpoints)).data) {
      if (status !== "active") await call(operations.resumeEndpoint, { tenantId, endpointId: id });
    }
    await sql`insert into orders values (2, 'after the restore')`;
    const inbound = (await call(operations.listSources)).data.find(({ kind }) => kind === "inbound");
    const send = await serveApi(runtime);
    expect(await send(`POST /inbound/${inbound.id}`, { key: dumped.token, body: {} })).toMatchObject({ status: 202 });

    await hookwell.startWorker();
    await eventually(async () => {
      const unfinished = await sql`
        select 'event' from webhooks.outbox
        union all select action from webhooks.bulk_operation where status = 'running'
        union all select name from webhooks.queue join webhooks.endpoint on id = endpoint_id where kind = 'http'`;
      expect(unfinished).toEqual([]);
    });

    expect(waiting.length).toBeGreaterThan(5);
    expect(receiver.requests.map(({ path, id }) => ({ path, id }))).toEqual(expect.arrayContaining(waiting));
    expect(receiver.requests.map(({ data }) => data.record?.note)).toContain("after the restore");
    for (const { body, headers, data } of receiver.requests) {
      expect(headers["x-custom"]).toBe(dumped.header);
      if (data.z) expect(body).toContain(`"data":${dumped.data}}`);
      new Webhook(dumped.secret).verify(body, headers);
    }
  });
});
